import { fitLoad, type PreparedInput } from '../inputs/prepared-input.ts'
import { InputError } from '../model/errors.ts'
import { dueAfterMs, type Load, loadOf } from '../model/load.ts'
import type { ServerRecord } from '../model/run.ts'
import type { Scenario } from '../model/scenario.ts'
import type { Settings } from '../model/settings.ts'
import { isTimed } from '../model/trial.ts'
import type { Workload } from '../model/workload.ts'
import { CompilerMeter } from './compiler-meter.ts'
import { restartsServer } from './fault.ts'
import { type Rig, type Stage, serversOf } from './rig.ts'
import { type Finished, finishedByError, runTrial } from './run-trial.ts'
import { ClockGap } from './supervisor.ts'
import type { Mark } from './trial-plan.ts'
import { needsWarmUp, type WarmUpCost, warmUpFor } from './warm-up.ts'

const TRIES_AFTER_SLEEP = 3
const RECOVERY_PATIENCE_MS = 60_000

export interface BenchOptions {
  rig: Rig
  /** Every topic, group and table carries it. Lower-case letters and digits. */
  runId: string
  warmUps: Scenario['warmUps']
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

/** Whether a user's program is also run with no pipeline, for comparison. */
export const hasDirectRun = ({ fault, searchP99Ms }: Settings): boolean => fault === 'none' && !searchP99Ms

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
    const { settings, input, workload } = order
    const { rig } = this.options
    let stage = await rig.stageFor(settings, signal)
    const warmKey = [...serversOf(stage).map(({ id }) => id), settings.sink, settings.compression].join()
    const isWarm = this.warmed.has(warmKey) || (await this.warmUp(stage, order, signal))
    if (isWarm) this.warmed.add(warmKey)
    else stage = await rig.stageFor(settings, signal)
    for (const { name, record } of serversOf(stage)) this.servers[name] ??= record
    const load = loadOf(settings, input.samples)
    const finished = await this.runOn(stage, { ...order, load }, signal)
    const { result, headStartMs } = finished
    if (restartsServer(settings)) this.warmed.clear()
    if (!isTimed(result.status)) return finished
    if (!isWarm) result.warnings.push('not-warmed')
    if (headStartMs !== undefined && hasDirectRun(settings))
      result.direct = (await workload.runDirectly?.({ load, headStartMs }, signal)) ?? null
    return finished
  }

  /** Gives false if a warm-up trial failed. */
  private async warmUp(stage: Stage, order: TrialOrder, signal: AbortSignal): Promise<boolean> {
    const { warmUps, report } = this.options
    // An attached Storm starts new workers for each trial, so only the broker and the stores can be warmed.
    const wanted = stage.nimbus && warmUps === 'auto' ? 2 : warmUps
    const costs: WarmUpCost[] = []
    while (needsWarmUp(wanted, costs)) {
      report('Warming up')
      const { settings, load } = warmUpFor(order.settings, costs.length)
      const compilers = new CompilerMeter(serversOf(stage))
      const trial = { ...order, settings, load: fitLoad(load, order.input), commitPhase: 0, onEvent: compilers.mark }
      const { result } = await this.runOn(stage, trial, signal)
      if (!isTimed(result.status)) return false
      const cpuSeconds = Object.values(result.cpuSeconds).reduce((sum: number, seconds) => sum + (seconds ?? 0), 0)
      costs.push({ cpuSeconds, compilerSeconds: await compilers.seconds() })
    }
    return true
  }

  private runOn(stage: Stage, order: TrialOrder & { load: Load }, signal: AbortSignal): Promise<Finished> {
    const { rig, runId, patienceMs = 20_000 } = this.options
    const { settings, load, workload } = order
    // At a low rate, each key's record may take long to fill.
    const recordGapMs = load.rate
      ? dueAfterMs((settings.samplesPerRecord - 1) * workload.summary.keys + 1, load.rate)
      : 0
    // A program such as sort is silent until its end.
    const silenceMs = 3 * (order.input.program?.referenceMs ?? 0)
    const name = `kb${runId}_${++this.trials}`
    const faultMs = settings.fault === 'none' ? 0 : RECOVERY_PATIENCE_MS + (settings.pauseMs ?? 0)
    const plan = {
      ...order,
      name,
      patienceMs: patienceMs + 2 * settings.commitPeriodMs + recordGapMs + silenceMs + faultMs,
    }
    return runTrial(plan, rig, stage, signal, order.onEvent)
  }
}
