import { setMaxListeners } from 'node:events'
import { nowMs, sleep, within } from '../model/time.ts'
import type { Trial, TrialDetail } from '../model/trial.ts'
import { type Measurement, measure, tidy } from './measure.ts'
import { type Outcome, outcomeOf, outcomeOfError } from './outcome.ts'
import { type Rig, type Stage, serversOf } from './rig.ts'
import { ClockGap } from './supervisor.ts'
import type { Mark, TrialEvent, TrialPlan } from './trial-plan.ts'

const TIDY_TIMEOUT_MS = 60_000
// A client notices that its server has gone a moment before the server's exit is known.
const DEATH_GRACE_MS = 300

export interface Finished {
  result: Outcome['result'] & Pick<Trial, 'commitPhase' | 'overheadMs'>
  detail: TrialDetail
  effective: Measurement['effective'] | undefined
  /** How long a user's program had been running when the clock started. */
  headStartMs?: number | undefined
}

export function finishedByError(error: unknown, commitPhase: number): Finished {
  const { result, detail } = outcomeOfError(error)
  return {
    result: { ...result, commitPhase, overheadMs: null },
    detail: { ...detail, events: [] },
    effective: undefined,
  }
}

/**
 * Runs one trial on a stage and leaves the rig fit for the next. Whatever goes wrong is the trial's result.
 * It rejects only if `signal` aborts, or with a `ClockGap` if the trial should be run again.
 */
export async function runTrial(
  plan: TrialPlan,
  rig: Rig,
  stage: Stage,
  signal: AbortSignal,
  onEvent?: Mark,
): Promise<Finished> {
  const beganMs = nowMs()
  const events: TrialDetail['events'] = []
  const mark = (name: TrialEvent): void => {
    events.push({ atMs: nowMs(), name })
    onEvent?.(name)
  }
  const deaths = serversOf(stage).map(({ running }) => running.died)
  const ended = new AbortController()
  const alive = AbortSignal.any([signal, ended.signal, ...deaths])
  setMaxListeners(0, alive)
  let measurement: Measurement | undefined
  let failure: unknown
  try {
    measurement = await measure(plan, stage, mark, alive)
  } catch (error) {
    signal.throwIfAborted()
    await sleep(DEATH_GRACE_MS, signal)
    failure = error instanceof ClockGap ? error : (deaths.find(({ aborted }) => aborted)?.reason ?? error)
  }
  ended.abort()
  await within(tidy(plan, stage, signal), { ms: TIDY_TIMEOUT_MS, failure: 'The trial was not removed' }).catch(() =>
    rig.discard(serversOf(stage)),
  )
  signal.throwIfAborted()
  if (failure instanceof ClockGap) throw failure
  if (!measurement) return finishedByError(failure, plan.commitPhase)

  const { result, detail } = outcomeOf(plan, measurement)
  const { startMs, endMs, commitPhaseWaitMs, jobMs, sent, effective } = measurement
  const fillMs = plan.settings.load === 'backlog' ? sent.acknowledgedMs - sent.startMs : 0
  const harnessMs = nowMs() - beganMs - (endMs - startMs) - commitPhaseWaitMs - fillMs
  return {
    result: {
      ...result,
      commitPhase: plan.commitPhase,
      overheadMs: {
        harness: Math.round(harnessMs),
        job: Math.round(jobMs),
        commitPhase: Math.round(commitPhaseWaitMs),
      },
    },
    detail: { ...detail, events: events.map(({ atMs, name }) => ({ atMs: Math.round(atMs - startMs), name })) },
    effective,
    headStartMs: measurement.ended && startMs - measurement.ended.startedMs,
  }
}
