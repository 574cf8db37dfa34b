import { InputError, messageOf } from '../model/errors.ts'
import type { Run, StoredRun } from '../model/run.ts'
import type { Axis } from '../model/scenario.ts'
import type { Trial, TrialDetail } from '../model/trial.ts'
import { readRun, readTrialDetail } from '../results/run-store.ts'
import { Axes } from './axes.ts'
import type { Metric } from './metric.ts'
import { type PointResult, summarisePoint } from './point-result.ts'
import { type Ranking, rank } from './ranking.ts'

export interface Analysis extends Ranking {
  run: Run
  /** What its points are judged by. Sweeps with different loads give several. */
  metrics: Metric[]
  axes: Axes
  /** The axes that tell the points apart. */
  varying: Axis[]
  /** The axes that name a point among those with its kind of figure. */
  naming: Map<Metric, Axis[]>
  /** In the scenario's order. */
  results: PointResult[]
  /** False if some point's trials all came after another's, as when a resumed run gains a value. */
  interleaved: boolean
  detailOf(trial: Trial): Promise<TrialDetail>
}

export async function analyseFolder(directory: string): Promise<Analysis> {
  return analyseRun(await readRun(directory), ({ id }) => readTrialDetail(directory, id))
}

export async function analyseRun(
  { run, trials }: Pick<StoredRun, 'run' | 'trials'>,
  detailOf: (trial: Trial) => Promise<TrialDetail>,
): Promise<Analysis> {
  const { points } = run.scenario
  const trialsByPoint = Map.groupBy(trials, ({ point }) => point)
  const results: PointResult[] = []
  for (const point of points) {
    const summary = summarisePoint(point, run.plans[point.id] ?? null, trialsByPoint.get(point.id) ?? [], detailOf)
    results.push(
      await summary.catch((error: unknown) => {
        throw new InputError(`The stored trials of point ${point.id} cannot be read: ${messageOf(error)}`)
      }),
    )
  }
  const axes = new Axes(run.scenario)
  const varying = axes.varyingAmong(points)
  const naming = new Map(
    [...Map.groupBy(results, ({ metric }) => metric)].map(([metric, alike]) => {
      const own = axes.varyingAmong(alike.map(({ point }) => point))
      const chosen = varying.filter((axis) => own.includes(axis) || axis.key === 'load')
      // A run of one point has no axis that varies.
      return [metric, chosen.length > 0 ? chosen : [axes.of('processor'), axes.of('sink')]]
    }),
  )
  return {
    run,
    metrics: [...naming.keys()],
    axes,
    varying,
    naming,
    results,
    detailOf,
    interleaved: trials.every(({ repeat }, index) => repeat >= (trials[index - 1]?.repeat ?? 0)),
    ...rank(results),
  }
}
