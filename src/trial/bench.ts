import type { PreparedInput } from '../inputs/prepared-input.ts'
import { InputError } from '../model/errors.ts'
import { dueAfterMs, type Load, loadOf } from '../model/load.ts'
import type { ServerRecord } from '../model/run.ts'
import type { Settings } from '../model/settings.ts'
import { isTimed } from '../model/trial.ts'
import type { Workload } from '../model/workload.ts'
import { restartsServer } from './fault.ts'
import { type Rig, type Stage, serversOf } from './rig.ts'
import { type Finished, finishedByError, runTrial } from './run-trial.ts'
import { ClockGap } from './supervisor.ts'
import type { Mark } from './trial-plan.ts'
import { warmUpsFor } from './warm-up.ts'

const TRIES_AFTER_SLEEP = 3
const RECOVERY_PATIENCE_MS = 60_000

export interface BenchOptions {
  rig: Rig
  /** Every topic, group and table carries it. Lower-case letters and digits. */
  runId: string
  warmUps: number
  report: (activity: string) => void
  /** How long nothing may move before a trial is stalled, on top of the waits that its settings explain. */
  patienceMs?: number
}

export interface TrialOrder {
  settings: Settings
  workload: Workload
  input: PreparedInput
  commitPhase: number
  onEvent?: Mark
}

/** Runs trials one after another, each on servers that are up and warm. */
export class Bench {
  /** By server, as first started. */
  readonly servers: Record<string, ServerRecord> = {}
  private readonly warmed = new Set<string>()
  private trials = 0

  constructor(private readonly options: BenchOptions) {}

  /** Whatever goes wrong with a server is the trial's result. */
  async run(order: TrialOrder, signal: AbortSignal): Promise<Finished> {
    for (let tries = 1; ; tries++) {
      try {
        return await this.runWarm(order, signal)
      } catch (error) {
        signal.throwIfAborted()
        if (error instanceof InputError) throw error
        if (!(error instanceof ClockGap) || tries === TRIES_AFTER_SLEEP)
          return finishedByError(error, order.commitPhase)
      }
    }
  }

  private async runWarm(order: TrialOrder, signal: AbortSignal): Promise<Finished> {
    const { settings, input } = order
    const { rig, warmUps, report } = this.options
    let stage = await rig.stageFor(settings, signal)
    const warmKey = [...serversOf(stage).map(({ id }) => id), settings.sink, settings.compression].join()
    let isWarm = true
    for (const warmUp of this.warmed.has(warmKey) ? [] : warmUpsFor(settings, warmUps)) {
      report('Warming up')
      const { result } = await this.runOn(stage, { ...order, ...warmUp, commitPhase: 0, onEvent: undefined }, signal)
      isWarm = isTimed(result.status)
      if (isWarm) continue
      stage = await rig.stageFor(settings, signal)
      break
    }
    if (isWarm) this.warmed.add(warmKey)
    for (const { name, record } of serversOf(stage)) this.servers[name] ??= record
    const finished = await this.runOn(stage, { ...order, load: loadOf(settings, input.samples) }, signal)
    if (restartsServer(settings)) this.warmed.clear()
    if (!isWarm && isTimed(finished.result.status)) finished.result.warnings.push('not-warmed')
    return finished
  }

  private runOn(stage: Stage, order: TrialOrder & { load: Load }, signal: AbortSignal): Promise<Finished> {
    const { rig, runId, patienceMs = 20_000 } = this.options
    const { settings, load, workload } = order
    // At a low rate, each key's record may take long to fill.
    const recordGapMs = load.rate ? dueAfterMs(settings.samplesPerRecord * workload.summary.keys, load.rate) : 0
    const name = `kb${runId}_${++this.trials}`
    const faultMs = settings.fault === 'none' ? 0 : RECOVERY_PATIENCE_MS + (settings.pauseMs ?? 0)
    const plan = { ...order, name, patienceMs: patienceMs + 2 * settings.commitPeriodMs + recordGapMs + faultMs }
    return runTrial(plan, rig, stage, signal, order.onEvent)
  }
}
