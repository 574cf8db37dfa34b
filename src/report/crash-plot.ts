import type { Analysis } from '../analysis/analyse-run.ts'
import { loadKeys, valueAt } from '../analysis/axes.ts'
import { faultCostOf, hasFault } from '../analysis/fault-cost.ts'
import { isContender, type PointResult } from '../analysis/point-result.ts'
import type { Dot, Plot, PlotPanel } from './plot.ts'
import { samplesPerSecond } from './result-table.ts'
import { seriesStyles } from './series-styles.ts'

const costs = [
  { title: 'Replayed records', key: 'replayed' },
  { title: 'Recovery time (ms)', key: 'recoveryMs' },
] as const

/** What a crash costs at each commit period, against what that period gains while nothing crashes. */
export function crashPlots({ results, contests, axes, varying }: Analysis): Plot[] {
  const periodOf = ({ point }: PointResult): number => point.settings.commitPeriodMs
  const crashed = results
    .filter((result) => result.point.settings.fault === 'kill-processor' && isContender(result) && !result.search)
    .sort((a, b) => periodOf(a) - periodOf(b))
  const others = axes.varyingAmong(crashed.map(({ point }) => point)).filter(({ key }) => key !== 'commitPeriodMs')
  const series = [...Map.groupBy(crashed, ({ point }) => axes.describe(point, others))]
  if (new Set(crashed.map(periodOf)).size < 2 || series.length > seriesStyles.length) return []

  const choices = varying.filter(({ key }) => !loadKeys.includes(key))
  const steadyRateOf = ({ point }: PointResult): number | undefined =>
    results
      .filter((twin) => !hasFault(twin) && isContender(twin))
      .filter((twin) => choices.every(({ key }) => valueAt(twin.point, key) === valueAt(point, key)))
      .flatMap((twin) => (twin.search ? twin.score?.value : samplesPerSecond(twin)) ?? [])[0]
  const panelsBy = (
    x: PlotPanel['x'],
    xOf: (result: PointResult) => number | undefined,
    labelled: boolean,
  ): PlotPanel[] =>
    costs.map(({ title, key }) => {
      const dotOf = (result: PointResult): Dot[] => {
        const [at, cost] = [xOf(result), faultCostOf(result)[key]]
        const label = labelled ? axes.labelAt(result.point, 'commitPeriodMs') : undefined
        const hollow = key === 'recoveryMs' && !faultCostOf(result).caughtUp
        return at !== undefined && cost ? [{ x: at, y: cost.value, interval: cost.interval, label, hollow }] : []
      }
      const look = labelled ? 'dots' : 'both'
      return {
        x,
        y: { title },
        traces: series.map(([, own], index) => ({ series: index, look, dots: own.flatMap(dotOf) })),
      }
    })
  const hasSteady = crashed.some((result) => steadyRateOf(result) !== undefined)
  const panels = [
    ...(hasSteady ? panelsBy({ title: 'Steady throughput (samples/s)' }, steadyRateOf, true) : []),
    ...panelsBy({ title: 'Commit period (ms)' }, periodOf, false),
  ].filter(({ traces }) => traces.some(({ dots }) => dots.length > 0))
  if (panels.length === 0) return []
  const isLevel = contests.every(({ beaten }) => beaten.every(hasFault))
  const notes = [
    'Each dot is the mean at one commit period. Error bars are 95% intervals, cut at the frame.',
    ...(hasSteady ? ['Steady throughput is that of the same settings with no fault and no schedule.'] : []),
    ...(hasSteady && isLevel ? ['The throughputs show no detectable difference, so their order may be chance.'] : []),
    ...(crashed.some((result) => !faultCostOf(result).caughtUp)
      ? ['Hollow: a load ended before its pipeline had caught up, so recovery took at least this long.']
      : []),
  ]
  const legend = series.map(([label]) => label)
  return [
    {
      name: 'crash-cost',
      title: 'The price of a crash, by commit period',
      subtitle: 'fault kill-processor',
      legend,
      panels,
      notes,
    },
  ]
}
