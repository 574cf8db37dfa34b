import { reflowTopicsOf } from '../model/copied-row.ts'
import { ProcessDied } from '../model/errors.ts'
import type { Job, JobProgress } from '../model/job.ts'
import { isReflow } from '../model/mechanism-settings.ts'
import type { Run } from '../model/run.ts'
import { nowMs } from '../model/time.ts'
import type { Audit } from '../observer/observer.ts'
import type { Sent } from '../source/send-load.ts'
import { flakyOf } from './fault.ts'
import { createPlaces, removePlaces } from './places.ts'
import type { Stage } from './rig.ts'
import { runClock, send, type Timed } from './run-clock.ts'
import { Supervisor } from './supervisor.ts'
import { type Mark, START_TIMEOUT_MS, type TrialPlan } from './trial-plan.ts'
import { UsageMeter, type Usages } from './usage-meter.ts'

const CANARY_PATIENCE_MS = 90_000
const AUDIT_TIMEOUT_MS = 3_600_000

export interface Measurement extends Timed {
  effective: Run['effective'][string]
  commitPhaseWaitMs: number
  /** How long the processor took to start the job and to stop it. */
  jobMs: number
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
  const { job, effective, jobStartMs } = await startPipeline(plan, stage, signal)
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
  const stoppedAtMs = nowMs()
  await host.channel.call('stop', undefined, signal)
  const jobMs = jobStartMs + nowMs() - stoppedAtMs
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
  return { ...timed, effective, commitPhaseWaitMs, jobMs, resolutionMs, usages: meter.usages, audit, progress }
}

async function startPipeline(
  plan: TrialPlan,
  stage: Stage,
  signal: AbortSignal,
): Promise<{ job: Job; effective: Measurement['effective']; jobStartMs: number }> {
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
  const submittedAtMs = nowMs()
  const processor = await stage.host.channel.call('start', job, signal, START_TIMEOUT_MS)
  const jobStartMs = nowMs() - submittedAtMs
  await stage.observer.channel.call('watch', [...places], signal)
  if (isReflow(settings)) await stage.observer.channel.call('watchDeadLetters', reflowTopicsOf(group)[2], signal)
  return { job, effective: { source, processor }, jobStartMs }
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
