import type { Endpoint } from './endpoint.ts'
import type { Flaky } from './flaky.ts'
import type { Settings } from './settings.ts'
import type { Place } from './sink.ts'
import type { Mechanisms } from './trial.ts'
import type { ActivityMs } from './waits.ts'
import type { Task } from './workload.ts'

/** One trial's work for a processor. Every processor reads this same JSON. */
export interface Job {
  broker: Endpoint
  /** The user's Storm cluster, if it is attached. */
  nimbus?: Endpoint | undefined
  topic: string
  /** The consumer group, or the job's name. It reads from its last commit, or else from the start. */
  group: string
  places: readonly Place[]
  task: Task
  settings: Settings
  /** Makes writes to the places slow, or some of them fail. */
  flaky: Flaky | null
}

export interface JobProgress {
  /** By partition, the next offset to read after a restart. */
  committed: number[]
  /** By partition, the offset after the last record given to the program. */
  read?: number[]
  /** By partition, the offset at which this job began, once it knows. */
  resumedFrom?: number[]
  /** Records that this job has given to the program more than once. */
  replayed?: number
  /** Present values to chart over time, such as a queue's length, by title. */
  gauges?: Record<string, number>
  mechanisms?: Mechanisms
  /** Whether reflow has rows still to retry, whose records may be committed already. */
  hasRowsAside?: boolean
  waits?: ActivityMs
  /** Set once the input has ended, every program has exited with 0, and their rows are stored. */
  ended?: { rows: number; agoMs: number; ranMs: number }
  /** Why the job is waiting, if it can tell. */
  stall?: string
  /** Set once the job has ended by itself. */
  failure?: { message: string; exitCode: number | null; outOfMemory: boolean }
}

/** What a processor's long-lived process does on request. It runs one job at a time. */
export interface JobHost {
  /** Gives the effective settings, under the processor's own names. */
  start(job: Job): Promise<Record<string, string>>
  /** Closes the gate. Once this resolves, nothing is fetched until `release`. Commits go on. */
  hold(): Promise<void>
  /** Resolves when the canary is committed and this share of a commit period has passed since a commit. */
  reachPhase(phase: number): Promise<void>
  release(): Promise<void>
  progress(): Promise<JobProgress>
  /** Ends the job with no last commit. Does nothing if there is no job. */
  stop(): Promise<void>
}
