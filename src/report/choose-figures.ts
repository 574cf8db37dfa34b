import type { Analysis } from '../analysis/analyse-run.ts'
import type { PointResult } from '../analysis/point-result.ts'
import { isSelected } from '../analysis/selection.ts'
import type { ChartRequest } from '../model/report-request.ts'
import type { Axis } from '../model/scenario.ts'
import { axisAmong, type Figure, isNumeric, layOutFigure } from './figure.ts'
import { seriesStyles } from './series-styles.ts'

/** Past this, even a heat map is too large to read. */
export const MOST_CHARTED_POINTS = 600

/** The named charts that have something to show, and then one for each sweep that they do not cover. */
export function chooseFigures(analysis: Analysis): Figure[] {
  const { run, results, axes } = analysis
  const { sweeps, report } = run.scenario
  const named = report.charts.flatMap((request) => {
    const hasX = (sweep: number): boolean => sweeps[sweep]?.some(({ key }) => key === request.x) ?? false
    const chosen = results.filter(({ point }) => point.sweeps.some(hasX) && isSelected(point, request.where, axes))
    return figureOf(request, chosen, analysis)
  })
  const drawn = new Set(named.flatMap((figure) => figure.results))
  const automatic = sweeps.flatMap((sweep, index) => {
    const members = results.filter(({ point }) => point.sweeps.includes(index))
    if (members.every((result) => drawn.has(result))) return []
    const varying = sweep.map(({ key }) => axisAmong(members, key, axes)).filter(({ values }) => values.length > 1)
    return figureOf(automaticRequest(`sweep-${index + 1}`, varying), members, analysis)
  })
  return [...named, ...automatic]
}

function figureOf(request: ChartRequest, results: PointResult[], analysis: Analysis): Figure[] {
  // A chart has one scale, so each kind of figure gets its own.
  return [...Map.groupBy(results, ({ metric }) => metric).values()].flatMap((alike, index) => {
    const worthDrawing = alike.some(({ score, point }) => score && analysis.axes.applies(point, request.x))
    const named = index > 0 ? { ...request, name: `${request.name}-${index + 1}` } : request
    return worthDrawing && alike.length <= MOST_CHARTED_POINTS ? [layOutFigure(named, alike, analysis)] : []
  })
}

function automaticRequest(name: string, varying: readonly Axis[]): ChartRequest {
  // Replay and backlog time different things, so they get panels and do not stand side by side.
  const choices = varying.filter(({ key }) => key !== 'load').sort((a, b) => b.values.length - a.values.length)
  const x = choices.find(({ key }) => key === 'rate') ?? choices.find(isNumeric) ?? choices[0]
  const rest = choices.filter((axis) => axis !== x && axis.values.length <= seriesStyles.length)
  const series = rest.find((axis) => !isNumeric(axis)) ?? rest[0]
  return { name, title: null, x: x?.key ?? 'sink', series: series ? [series.key] : [], where: [] }
}
