import { reflowTopicsOf } from '../model/copied-row.ts'
import { DeadlineError, ProcessDied } from '../model/errors.ts'
import type { Job, JobProgress } from '../model/job.ts'
import { dueAfterMs, paceOf } from '../model/load.ts'
import { isReflow } from '../model/mechanism-settings.ts'
import type { Run } from '../model/run.ts'
import { ROWS_PER_WRITE } from '../model/sink.ts'
import { nowMs } from '../model/time.ts'
import type { Gauges } from '../model/trial.ts'
import type { Waits } from '../model/waits.ts'
import type { Audit, Visible } from '../observer/observer.ts'
import type { Sent } from '../source/send-load.ts'
import { causeFault, type Disturbance, flakyOf, type Pipeline } from './fault.ts'
import { GaugeRecorder } from './gauge-recorder.ts'
import { createPlaces, removePlaces } from './places.ts'
import type { Stage } from './rig.ts'
import { Supervisor } from './supervisor.ts'
import { type Mark, START_TIMEOUT_MS, type TrialPlan } from './trial-plan.ts'
import { UsageMeter, type Usages } from './usage-meter.ts'
import { WaitMeter } from './wait-meter.ts'

const CANARY_PATIENCE_MS = 90_000
// The supervisor ends a load that stops moving, so this need only exceed any real one.
const LOAD_TIMEOUT_MS = 7 * 86_400_000
const AUDIT_TIMEOUT_MS = 3_600_000

/** What happened while the clock ran. */
interface Timed {
  sent: Sent
  startMs: number
  endMs: number
  waits: Waits
  gauges: Gauges
  disturbance: Disturbance | undefined
  /** Of a user's program: its rows, and when it started and when its work was stored. */
  ended: { rows: number; startedMs: number; atMs: number } | undefined
  /** Why waiting for rows was given up. */
  stall: string | null
}

export interface Measurement extends Timed {
  effective: Run['effective'][string]
  commitPhaseWaitMs: number
  resolutionMs: number
  usages: Usages
  audit: Audit
  /** The last that the job said. */
  progress: JobProgress
}

/** One trial, from an empty topic to the audit of its rows. `tidy` must follow, however this ends. */
export async function measure(plan: TrialPlan, stage: Stage, mark: Mark, signal: AbortSignal): Promise<Measurement> {
  const { settings, input, load } = plan
  const { observer, host } = stage
  const supervisor = new Supervisor(stage, signal)
  const { job, effective } = await startPipeline(plan, stage, signal)
  await supervisor.waitFor(() => ({ canaries: settings.partitions, rows: 0 }), CANARY_PATIENCE_MS)
  mark('canary visible')
  const meter = await UsageMeter.open(stage)

  let backlog: Sent | undefined
  if (settings.load === 'backlog') {
    await host.channel.call('hold', undefined, signal)
    backlog = await send(plan, stage, signal)
    mark('topic filled')
  }
  const phaseWaitStartMs = nowMs()
  await host.channel.call('reachPhase', plan.commitPhase, signal, START_TIMEOUT_MS + 3 * settings.commitPeriodMs)
  const commitPhaseWaitMs = nowMs() - phaseWaitStartMs
  await Promise.all([meter.start(), supervisor.checkJob()])
  mark('load starts')
  const timed = await runClock({ plan, stage, job, supervisor, meter, mark, startMs: nowMs() }, backlog, signal)

  const { sent, startMs, endMs, disturbance } = timed
  const { progress } = supervisor
  const resolutionMs = await observer.channel.call('stopWatching', undefined, signal)
  // The job ends first, so that no late write escapes the verdict.
  await host.channel.call('stop', undefined, signal)
  const order = {
    input,
    records: sent.records,
    clock: { startMs, endMs, load },
    // A row that reflow has yet to retry is only late, though its records are committed.
    committed: progress.hasRowsAside ? [] : progress.committed,
    ended: timed.ended,
    faultAtMs: disturbance && disturbance.atMs - startMs,
  }
  const audit = await observer.channel.call('audit', order, signal, AUDIT_TIMEOUT_MS)
  mark('rows checked')
  return { ...timed, effective, commitPhaseWaitMs, resolutionMs, usages: meter.usages, audit, progress }
}

/** Nothing moves while a poisonous row grows old, or while a slow store works through its writes. */
function patienceOf({ settings, patienceMs }: TrialPlan): number {
  const { retryMaxAge, retryPauseMs, sinkRate } = settings
  const ageingMs = isReflow(settings) ? ((retryMaxAge ?? 0) + 1) * (retryPauseMs ?? 0) : 0
  return (settings.patienceMs ?? patienceMs) + ageingMs + (sinkRate ? (1000 * ROWS_PER_WRITE) / sinkRate : 0)
}

function send({ input, load }: TrialPlan, { source }: Stage, signal: AbortSignal): Promise<Sent> {
  return source.channel.call('send', { input, load }, signal, LOAD_TIMEOUT_MS)
}

/** Starts the load, or opens the gate on a backlog, and waits for the last row. */
async function runClock(pipeline: Pipeline, backlog: Sent | undefined, signal: AbortSignal): Promise<Timed> {
  const { plan, stage, supervisor, meter, mark } = pipeline
  const waitMeter = new WaitMeter(supervisor.progress)
  const recorder = new GaugeRecorder()
  recorder.note(supervisor.progress)
  supervisor.onProgress = (progress) => {
    waitMeter.note(progress)
    recorder.note(progress)
  }
  let sent = backlog
  const loading = backlog
    ? stage.host.channel.call('release', undefined, signal)
    : send(plan, stage, signal).then((result) => {
        sent = result
      })
  const goal = (): Visible | undefined => {
    // Only a user's program can say how many rows it has, and it may work on after the last of them.
    const rows = plan.input.program ? supervisor.progress.ended?.rows : sent?.rows
    return sent && rows !== undefined ? { canaries: 0, rows } : undefined
  }
  const watching = supervisor.waitFor(goal, patienceOf(plan), () => meter.sample())
  const stalled = new AbortController()
  const ending = Promise.all([loading, watching]).then(
    () => ({ stall: null, endMs: nowMs() }),
    (error) => {
      // With the source's count in hand, the rows that did come can still be judged.
      if (!(error instanceof DeadlineError && sent)) throw error
      stalled.abort()
      return { stall: error.message, endMs: nowMs() }
    },
  )
  const faulting = causeFault(pipeline, AbortSignal.any([signal, stalled.signal])).catch((error) => {
    if (!stalled.signal.aborted) throw error
    return undefined
  })
  const [{ stall, endMs }, disturbance] = await Promise.all([ending, faulting])
  await Promise.all([meter.sample(), supervisor.checkJob()])
  mark(stall ? 'stalled' : 'last row visible')

  const { records, blockedMs, lastDue, startMs: firstReadMs } = sent as Sent
  const startMs = backlog ? pipeline.startMs : firstReadMs
  const pace = paceOf(plan.load)
  const waits = waitMeter.finish(blockedMs, { startMs, records, lengthMs: pace && dueAfterMs(lastDue, pace) })
  const told = supervisor.progress.ended
  const atMs = supervisor.progressMs - (told?.agoMs ?? 0)
  const ended = told && { rows: told.rows, startedMs: atMs - told.ranMs, atMs }
  return { sent: sent as Sent, startMs, endMs, ended, waits, gauges: recorder.gauges(startMs), disturbance, stall }
}

async function startPipeline(
  plan: TrialPlan,
  stage: Stage,
  signal: AbortSignal,
): Promise<{ job: Job; effective: Measurement['effective'] }> {
  const { settings, workload } = plan
  const { partitions, acks, compression, kafkaBufferBytes } = settings
  const broker = stage.broker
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
  const job = {
    broker,
    nimbus: stage.nimbus,
    topic,
    group,
    places,
    task: workload.task,
    settings,
    flaky: flakyOf(plan),
  }
  const processor = await stage.host.channel.call('start', job, signal, START_TIMEOUT_MS)
  await stage.observer.channel.call('watch', [...places], signal)
  if (isReflow(settings)) await stage.observer.channel.call('watchDeadLetters', reflowTopicsOf(group)[2], signal)
  return { job, effective: { source, processor } }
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
