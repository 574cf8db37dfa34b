// What the coordinator and its interface say to each other. Types only, and all plain JSON.
import type { Problem } from '../flow/check-flow.ts'
import type { AdapterState, AdapterStatistics, FlowSummary } from '../flow/events.ts'
import type { FlowGraph } from '../flow/graph.ts'
import type { Status } from '../model/trial.ts'

export type Kind = 'flow' | 'scenario'

export interface DocumentEntry {
  /** From the served folder, as is every path here. */
  path: string
  kind: Kind
  modifiedAt: string
}

export interface SavedDocument {
  path: string
  text: string
  /** A digest of the file's bytes. */
  version: string
}

export interface Example {
  kind: Kind
  name: string
  description: string
}

export interface ScenarioOutline {
  description: string
  points: number
  repeats: number
  sweeps: { title: string; values: string[] }[][]
}

/** With no problems, it has the graph of a flow or the outline of a scenario. */
export interface Check {
  problems: Problem[]
  graph?: FlowGraph
  outline?: ScenarioOutline
}

export interface RunEntry {
  path: string
  name: string
  /** Null if the run cannot be read. `problem` then says why. */
  startedAt: string | null
  problem: string | null
  statuses: Partial<Record<Status, number>>
  hasReport: boolean
}

export interface RefusalBody {
  message: string
  /** The file as it now is, or null if it is gone, when it is not the version that the request named. */
  current?: SavedDocument | null
  /** The request would be granted with `force`. */
  mayForce?: boolean
}

export type JobState = 'running' | 'stopping' | 'finished' | 'stopped' | 'failed'

export interface NodeStatus {
  state?: AdapterState
  reason?: string | null
  statistics?: Omit<AdapterStatistics, 'stderr'>
  stderr?: string
  /** Of a source or a result. */
  records?: number
}

export interface FlowProgress {
  kind: 'flow'
  graph: FlowGraph
  /** By node id. */
  nodes: [string, NodeStatus][]
  /** The end of the result that names no file. */
  output: string
  summary: FlowSummary | null
}

export interface SweepProgress {
  kind: 'scenario'
  /** Null until the sweep is planned. */
  total: number | null
  /** A search counts as one here, and each of its probes counts in `statuses`. */
  done: number
  statuses: Partial<Record<Status, number>>
  current: string | null
  expectedEndMs: number | null
  /** The run's folder, once it holds a run. */
  directory: string | null
  /** Set once the report is written. */
  answer: string | null
}

export interface StepSample {
  atMs: number
  node: string
  inPerSecond: number
  outPerSecond: number
  p50Ms: number | null
  p99Ms: number | null
  lag: number | null
}

export interface TrialSample {
  id: string
  /** The point's index in the scenario. */
  point: number
  label: string
  repeat: number
  status: Status
  reason: string | null
  warnings: string[]
  processingMs: number | null
  p99Ms: number | null
  recoveryMs: number | null
  /** Set for a step of a search. */
  probe: { rate: number; sustained: boolean } | null
}

export type Progress = FlowProgress | SweepProgress
export type Sample = StepSample | TrialSample

export interface JobStatus<P = Progress> {
  id: string
  path: string
  state: JobState
  startedAtMs: number
  endedAtMs: number | null
  activity: string
  notes: string[]
  error: string | null
  progress: P
}

/** What a socket has not been told yet. Its first message therefore holds everything. */
export interface LiveMessage {
  /** Every job that is still kept. */
  ids: string[]
  /** `samples` follow those sent before, and the last `keep` of them all are the job's history. */
  changes: { status: JobStatus; samples: Sample[]; keep: number }[]
}
