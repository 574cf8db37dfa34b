import type { PreparedInput } from '../inputs/prepared-input.ts'
import { DeadlineError, ProcessDied } from '../model/errors.ts'
import type { Load } from '../model/load.ts'
import type { Run } from '../model/run.ts'
import type { Settings } from '../model/settings.ts'
import { nowMs } from '../model/time.ts'
import type { Workload } from '../model/workload.ts'
import type { Audit } from '../observer/observer.ts'
import type { Sent } from '../source/send-load.ts'
import { createPlaces, removePlaces } from './places.ts'
import type { Stage } from './rig.ts'
import { Supervisor } from './supervisor.ts'
import { UsageMeter, type Usages } from './usage-meter.ts'

const START_TIMEOUT_MS = 180_000
const CANARY_PATIENCE_MS = 90_000
// The supervisor ends a load that stops moving, so this need only exceed any real one.
const LOAD_TIMEOUT_MS = 7 * 86_400_000
const AUDIT_TIMEOUT_MS = 3_600_000

export interface TrialPlan {
  /** Of its topic, group and places. */
  name: string
  settings: Settings
  workload: Workload
  input: PreparedInput
  load: Load
  commitPhase: number
  /** How long nothing may move before the trial is stalled. */
  patienceMs: number
}

export interface Measurement {
  effective: Run['effective'][string]
  sent: Sent
  startMs: number
  endMs: number
  commitPhaseWaitMs: number
  resolutionMs: number
  usages: Usages
  audit: Audit
  /** Why waiting for rows was given up. */
  stall: string | null
}

export type Mark = (event: string) => void

/** One trial, from an empty topic to the audit of its rows. `tidy` must follow, however this ends. */
export async function measure(plan: TrialPlan, stage: Stage, mark: Mark, signal: AbortSignal): Promise<Measurement> {
  const { settings, input, load } = plan
  const { source, observer, host } = stage
  const supervisor = new Supervisor(stage, signal)
  const effective = await startPipeline(plan, stage, signal)
  await supervisor.waitFor(() => ({ canaries: settings.partitions, rows: 0 }), CANARY_PATIENCE_MS)
  mark('canary visible')
  const meter = await UsageMeter.open(stage)

  let sent: Sent | undefined
  const send = async (): Promise<Sent> => {
    sent = await source.channel.call('send', { input, load }, signal, LOAD_TIMEOUT_MS)
    return sent
  }
  const isBacklog = settings.load === 'backlog'
  if (isBacklog) {
    await host.channel.call('hold', undefined, signal)
    await send()
    mark('topic filled')
  }
  const phaseWaitStartMs = nowMs()
  await host.channel.call('reachPhase', plan.commitPhase, signal, START_TIMEOUT_MS + 3 * settings.commitPeriodMs)
  const commitPhaseWaitMs = nowMs() - phaseWaitStartMs
  await meter.start()

  mark('load starts')
  const releaseMs = nowMs()
  const loading = isBacklog ? host.channel.call('release', undefined, signal) : send()
  const goal = (): { canaries: number; rows: number } | undefined => sent && { canaries: 0, rows: sent.rows }
  const watching = supervisor.waitFor(goal, plan.patienceMs, () => meter.sample())
  const stall = await Promise.all([loading, watching]).then(
    () => null,
    (error) => {
      // With the source's count in hand, the rows that did come can still be judged.
      if (error instanceof DeadlineError && sent) return error.message
      throw error
    },
  )
  const endMs = nowMs()
  await meter.sample()
  mark(stall ? 'stalled' : 'last row visible')

  const { records, startMs: firstReadMs } = sent as Sent
  const startMs = isBacklog ? releaseMs : firstReadMs
  const resolutionMs = await observer.channel.call('stopWatching', undefined, signal)
  // The job ends first, so that no late write escapes the verdict.
  await host.channel.call('stop', undefined, signal)
  const order = { input, records, clock: { startMs, endMs, rate: load.rate }, committed: supervisor.progress.committed }
  const audit = await observer.channel.call('audit', order, signal, AUDIT_TIMEOUT_MS)
  mark('rows checked')
  return {
    effective,
    sent: sent as Sent,
    startMs,
    endMs,
    commitPhaseWaitMs,
    resolutionMs,
    usages: meter.usages,
    audit,
    stall,
  }
}

async function startPipeline(plan: TrialPlan, stage: Stage, signal: AbortSignal): Promise<Measurement['effective']> {
  const { settings, workload } = plan
  const { partitions, acks, compression, kafkaBufferBytes } = settings
  const broker = stage.broker.endpoint
  const { topic, group, places } = await createPlaces(plan, stage, signal)
  const canary = Buffer.from(workload.canary).toString('base64')
  const sourceOptions = {
    broker,
    topic,
    partitions,
    rate: plan.load.rate,
    acks,
    compression,
    batchBytes: kafkaBufferBytes,
    canary,
  }
  const source = await stage.source.channel.call('open', sourceOptions, signal)
  const job = { broker, topic, group, places, task: workload.task, settings, flaky: null }
  const processor = await stage.host.channel.call('start', job, signal, START_TIMEOUT_MS)
  await stage.observer.channel.call('watch', [...places], signal)
  return { source, processor }
}

/** Ends the trial's work and removes its topic and places. */
export async function tidy(plan: TrialPlan, stage: Stage, signal: AbortSignal): Promise<void> {
  const stops = await Promise.allSettled([
    stage.source.channel.call('close', undefined, signal),
    stage.observer.channel.call('stopWatching', undefined, signal),
    stage.host.channel.call('stop', undefined, signal),
  ])
  // A dead process has stopped, and is no reason to throw away a warm broker and stores.
  for (const stop of stops) if (stop.status === 'rejected' && !(stop.reason instanceof ProcessDied)) throw stop.reason
  await removePlaces(plan, stage, signal)
}
