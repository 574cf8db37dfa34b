import type { Run } from '../model/run.ts'
import type { Point } from '../model/scenario.ts'
import type { Trial, TrialDetail } from '../model/trial.ts'
import { appendTrial, writeRun } from '../results/run-store.ts'
import type { Bench } from '../trial/bench.ts'
import type { RunEvent } from './events.ts'
import { judgeProbe } from './judge-probe.ts'
import { endsItsSpec, type TrialSpec } from './order.ts'
import type { PlannedPoint } from './plan.ts'
import { nextStep } from './search.ts'

export interface RunnerSetup {
  bench: Bench
  run: Run
  directory: string
  /** Those of the stored run, if it is being resumed. */
  earlier: readonly Trial[]
  /** Prepares a probe's input, and checks that there is room for it. */
  planProbe: (point: Point) => Promise<PlannedPoint>
  signal: AbortSignal
  onEvent: (event: RunEvent) => void
}

/** Runs a spec as one trial or as a search, and stores each trial as it ends. */
export class TrialRunner {
  private readonly probes: Trial[]

  constructor(private readonly setup: RunnerSetup) {
    this.probes = setup.earlier.filter(({ probe }) => probe)
  }

  /** Gives the spec's last trial. */
  async run(spec: TrialSpec<PlannedPoint>): Promise<Trial> {
    if (spec.point.settings.load !== 'search') return this.store(await this.measure(spec))
    for (;;) {
      const trial = await this.store(await this.probe(spec))
      this.probes.push(trial)
      this.setup.onEvent({ type: 'probe-finished', trial })
      if (endsItsSpec(trial)) return trial
    }
  }

  private async probe(spec: TrialSpec<PlannedPoint>): Promise<Measured> {
    const { id, point, repeat } = spec
    const before = this.probes.filter((trial) => trial.point === point.id)
    const next = nextStep(point.settings, repeat, before)
    if (!('settings' in next)) throw new Error(`The search ${id} has its answer, and no probe holds it.`)
    const step = before.filter((trial) => trial.repeat === repeat).length + 1
    const planned = await this.setup.planProbe({ ...point, settings: next.settings })
    const { trial, detail } = await this.measure({ ...spec, id: `${id}-${step}`, point: planned })
    trial.probe = { step, ...judgeProbe(trial, detail.series, planned.plan.ceilingRate), bracket: null }
    if (trial.probe.verdict === 'broken') return { trial, detail }
    const after = nextStep(point.settings, repeat, [...before, trial])
    if ('bracket' in after) trial.probe.bracket = after.bracket
    return { trial, detail }
  }

  private async measure({ id, point, repeat, commitPhase }: TrialSpec<PlannedPoint>): Promise<Measured> {
    const { bench, run, directory, signal, onEvent } = this.setup
    const { settings, workload, input } = point
    const order = { settings, workload, input, commitPhase, onEvent: () => onEvent({ type: 'trial-measuring' }) }
    const { result, detail, effective } = await bench.run(order, signal)
    if (effective && !run.effective[point.id]) {
      run.effective[point.id] = effective
      run.servers = { ...bench.servers, ...run.servers }
      await writeRun(directory, run)
    }
    return { trial: { id, point: point.id, settings, repeat, ...result }, detail }
  }

  private async store({ trial, detail }: Measured): Promise<Trial> {
    await appendTrial(this.setup.directory, trial, detail)
    return trial
  }
}

interface Measured {
  trial: Trial
  detail: TrialDetail
}
