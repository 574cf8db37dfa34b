import { DeadlineError } from '../model/errors.ts'
import { dueAfterMs, paceOf } from '../model/load.ts'
import { isReflow } from '../model/mechanism-settings.ts'
import { ROWS_PER_WRITE } from '../model/sink.ts'
import { nowMs } from '../model/time.ts'
import type { Gauges } from '../model/trial.ts'
import type { Waits } from '../model/waits.ts'
import type { Visible } from '../observer/observer.ts'
import type { Sent } from '../source/send-load.ts'
import { causeFault, type Disturbance, type Pipeline } from './fault.ts'
import { GaugeRecorder } from './gauge-recorder.ts'
import type { Stage } from './rig.ts'
import type { TrialPlan } from './trial-plan.ts'
import { WaitMeter } from './wait-meter.ts'

// The supervisor ends a load that stops moving, so this need only exceed any real one.
const LOAD_TIMEOUT_MS = 7 * 86_400_000

/** What happened while the clock ran. */
export interface Timed {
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

/** Nothing moves while a poisonous row grows old, or while a slow store works through its writes. */
function patienceOf({ settings, patienceMs }: TrialPlan): number {
  const { retryMaxAge, retryPauseMs, sinkRate } = settings
  const ageingMs = isReflow(settings) ? ((retryMaxAge ?? 0) + 1) * (retryPauseMs ?? 0) : 0
  return (
    (settings.patienceMs ?? patienceMs) +
    ageingMs +
    (sinkRate ? (1000 * (settings.rowsPerWrite ?? ROWS_PER_WRITE)) / sinkRate : 0)
  )
}

export function send({ input, load }: TrialPlan, { source }: Stage, signal: AbortSignal): Promise<Sent> {
  return source.channel.call('send', { input, load }, signal, LOAD_TIMEOUT_MS)
}

/** Starts the load, or opens the gate on a backlog, and waits for the last row. */
export async function runClock(pipeline: Pipeline, backlog: Sent | undefined, signal: AbortSignal): Promise<Timed> {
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
    () => null,
    (error) => {
      // With the source's count in hand, the rows that did come can still be judged.
      if (!(error instanceof DeadlineError && sent)) throw error
      stalled.abort()
      return error.message
    },
  )
  // The meters stop with the last row, though a killed broker may come back much later.
  const stopping = ending.then(async (stall) => {
    const endMs = nowMs()
    await Promise.all([meter.sample(), supervisor.checkJob()])
    mark(stall ? 'stalled' : 'last row visible')
    const { records, blockedMs, lastDue, startMs: firstReadMs } = sent as Sent
    const startMs = backlog ? pipeline.startMs : firstReadMs
    const pace = paceOf(plan.load)
    const waits = waitMeter.finish(blockedMs, { startMs, records, lengthMs: pace && dueAfterMs(lastDue, pace) })
    return { sent: sent as Sent, startMs, endMs, waits, gauges: recorder.gauges(startMs), stall }
  })
  const faulting = causeFault(pipeline, AbortSignal.any([signal, stalled.signal])).catch((error) => {
    if (!stalled.signal.aborted) throw error
    return undefined
  })
  const [stopped, disturbance] = await Promise.all([stopping, faulting])
  if (disturbance) await supervisor.checkJob()
  const told = supervisor.progress.ended
  const atMs = supervisor.progressMs - (told?.agoMs ?? 0)
  const ended = told && { rows: told.rows, startedMs: atMs - told.ranMs, atMs }
  return { ...stopped, ended, disturbance }
}
