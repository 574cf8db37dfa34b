import type { Flaky } from '../model/flaky.ts'
import type { Job, JobProgress } from '../model/job.ts'
import type { Settings } from '../model/settings.ts'
import { nowMs, sleep } from '../model/time.ts'
import type { Mechanisms } from '../model/trial.ts'
import { brokerReady, leaderOf } from './brokers.ts'
import type { Stage } from './rig.ts'
import type { Supervisor } from './supervisor.ts'
import { type Mark, START_TIMEOUT_MS, type TrialPlan } from './trial-plan.ts'
import type { UsageMeter } from './usage-meter.ts'

const FLAKY_TIMEOUT_MS = 250
const POLL_MS = 10

/** A trial whose clock has started. */
export interface Pipeline {
  plan: TrialPlan
  stage: Stage
  job: Job
  supervisor: Supervisor
  meter: UsageMeter
  mark: Mark
  startMs: number
}

/** Times are on the host's clock. */
export interface Disturbance {
  atMs: number
  undoneMs: number
  /** The last that a killed processor said. */
  lastWords?: JobProgress
}

export function flakyOf({ settings, commitPhase }: TrialPlan): Flaky | null {
  const { fault, flakyPercent, sinkRate, poisonEvery } = settings
  if (fault !== 'flaky-sink' && !sinkRate && !poisonEvery) return null
  return {
    share: fault === 'flaky-sink' ? (flakyPercent ?? 0) / 100 : 0,
    seed: Math.round(commitPhase * 1000),
    timeoutMs: FLAKY_TIMEOUT_MS,
    rowsPerSecond: sinkRate ?? 0,
    poisonEvery: poisonEvery ?? 0,
  }
}

/** Whether the fault leaves a process that has lost its warmth. */
export const restartsServer = ({ fault }: Settings): boolean => fault === 'kill-processor' || fault === 'kill-broker'

/** Waits for the fault's moment, causes it and undoes it. Gives nothing for a fault that has no moment. */
export async function causeFault(pipeline: Pipeline, signal: AbortSignal): Promise<Disturbance | undefined> {
  const { fault } = pipeline.plan.settings
  if (fault === 'none' || fault === 'flaky-sink') return undefined
  await reachMoment(pipeline, signal)
  const cause = { 'kill-processor': killProcessor, 'kill-broker': killBroker, 'pause-sink': pauseSink }[fault]
  pipeline.mark(fault)
  const atMs = nowMs()
  const lastWords = await cause(pipeline, signal)
  pipeline.mark('fault undone')
  return { atMs, undoneMs: nowMs(), lastWords }
}

/** A third of the way in. The load starts at a seeded point of the commit cycle, so this falls at one too. */
async function reachMoment({ plan, supervisor, startMs }: Pipeline, signal: AbortSignal): Promise<void> {
  const { durationMs, commitPeriodMs, leadInMs } = plan.settings
  if (durationMs) {
    // Before a whole period has passed there is less to replay than there would be in a long run.
    const afterMs = Math.min(Math.max(commitPeriodMs, durationMs / 3), (2 * durationMs) / 3)
    return sleep(startMs + (leadInMs ?? 0) + afterMs - nowMs(), signal)
  }
  for (;;) {
    await supervisor.checkJob()
    const { read, committed } = supervisor.progress
    if (sum(read ?? committed) >= plan.input.records / 3) return
    await sleep(POLL_MS, signal)
  }
}

function killProcessor({ stage, job, supervisor, meter }: Pipeline, signal: AbortSignal): Promise<JobProgress> {
  const { host } = stage
  return meter.across(host, () =>
    supervisor.without(async () => {
      const lastWords = await host.channel.call('progress', undefined, signal)
      await host.running.restart()
      await host.channel.call('start', job, signal, START_TIMEOUT_MS)
      return lastWords
    }),
  )
}

async function killBroker({ stage, job, meter }: Pipeline, signal: AbortSignal): Promise<undefined> {
  const leader = await leaderOf(stage, job.topic, 0)
  await meter.across(leader, () => leader.running.restart())
  await brokerReady(stage, leader, job.topic, signal)
  return undefined
}

async function pauseSink({ plan, stage }: Pipeline, signal: AbortSignal): Promise<undefined> {
  const stores = [...new Set(stage.stores.flatMap(({ servers }) => servers.map(({ running }) => running)))]
  try {
    await Promise.all(stores.map((store) => store.pause()))
    await sleep(plan.settings.pauseMs ?? 0, signal)
  } finally {
    await Promise.all(stores.map((store) => store.resume()))
  }
  return undefined
}

/** The records that the program was given twice. Null if the processor does not tell. */
export function replayedOf(progress: JobProgress, lastWords: JobProgress | undefined): number | null {
  if (!lastWords) return progress.replayed ?? null
  if (!lastWords.read || !progress.resumedFrom) return null
  const again = lastWords.read.map((end, partition) => Math.max(0, end - (progress.resumedFrom?.[partition] ?? end)))
  return sum(again) + (lastWords.replayed ?? 0) + (progress.replayed ?? 0)
}

/** A killed processor's counts are added to its successor's. */
export function mechanismsOf({ mechanisms }: JobProgress, lastWords: JobProgress | undefined): Mechanisms | null {
  if (!mechanisms) return null
  const total = (key: keyof Mechanisms): number => mechanisms[key] + (lastWords?.mechanisms?.[key] ?? 0)
  return { signals: total('signals'), copies: total('copies'), replacements: total('replacements') }
}

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0)
