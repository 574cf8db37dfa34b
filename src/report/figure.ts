import type { Analysis } from '../analysis/analyse-run.ts'
import { type Axes, valueAt } from '../analysis/axes.ts'
import { type Metric, metrics } from '../analysis/metric.ts'
import type { PointResult } from '../analysis/point-result.ts'
import { listed } from '../analysis/wording.ts'
import type { ChartRequest } from '../model/report-request.ts'
import type { Axis } from '../model/scenario.ts'
import type { SettingKey } from '../model/settings.ts'
import { plainText } from './plain-text.ts'

export interface Cell {
  result: PointResult
  /** A setting that the figure varies does not apply, so this one measurement is drawn at each of its values. */
  standsIn: boolean
}

export interface Panel {
  title: string
  /** By series, then by the value of x. */
  cells: (Cell | undefined)[][]
}

/** Where each point goes in a chart. No two points share a cell, so nothing is averaged. */
export interface Figure {
  name: string
  title: string
  /** The settings that its points share. */
  subtitle: string
  metric: Metric
  x: Axis
  series: { title: string; labels: string[] }
  panels: Panel[]
  results: PointResult[]
}

export function isNumeric({ values }: Axis): boolean {
  return values.every(({ value }) => typeof value === 'number')
}

export function layOutFigure(request: ChartRequest, results: PointResult[], { axes }: Analysis): Figure {
  const x = axisAmong(results, request.x, axes)
  const seriesAxes = request.series.map((key) => axisAmong(results, key, axes))
  const series = splitIntoSeries(results, seriesAxes, axes)
  const others = [...new Set<SettingKey>(['processor', 'sink', ...axes.all.map(({ key }) => key)])]
    .filter((key) => key !== request.x && !request.series.includes(key))
    .map((key) => axisAmong(results, key, axes))
  const panelAxes = others.filter(({ values }) => values.length > 1)
  const panels = splitIntoPanels(results, panelAxes, axes).map(({ title, members }) => {
    const cells = series.labels.map(() => x.values.map((): Cell | undefined => undefined))
    for (const { result, standsIn } of members) {
      const everywhere = !axes.applies(result.point, x.key)
      const row = cells[series.indexOf(result)] ?? []
      for (const [index, { value }] of x.values.entries()) {
        if (everywhere || value === valueAt(result.point, x.key))
          row[index] = { result, standsIn: standsIn || everywhere }
      }
    }
    return { title: plainText(title), cells }
  })
  const shared = others.flatMap(({ name, values: [only, more] }) => (only && !more ? `${name} ${only.label}` : []))
  const by = [x, ...seriesAxes].flatMap(({ values, title }) => (values.length > 1 ? title.toLowerCase() : []))
  const metric = results[0]?.metric ?? metrics.processing
  return {
    name: request.name,
    title: plainText(request.title ?? (by.length > 0 ? `${metric.title} by ${listed(by)}` : metric.title)),
    subtitle: shared.join(', '),
    metric,
    x,
    series: { title: seriesAxes.map(({ title }) => title).join(', '), labels: series.labels },
    panels,
    results,
  }
}

/** The axis with just the values that these points have. Numbers rise, and the rest keep the scenario's order. */
export function axisAmong(results: readonly PointResult[], key: SettingKey, axes: Axes): Axis {
  const axis = axes.of(key)
  const present = new Set(
    results.filter(({ point }) => axes.applies(point, key)).map(({ point }) => valueAt(point, key)),
  )
  const ordered = new Set([...axis.values.map(({ value }) => value).filter((value) => present.has(value)), ...present])
  const values = [...ordered].map((value) => ({ value, label: plainText(axes.labelOf(key, value)) }))
  const narrowed = { ...axis, values }
  if (isNumeric(narrowed)) values.sort((a, b) => Number(a.value) - Number(b.value))
  return narrowed
}

function splitIntoSeries(
  results: readonly PointResult[],
  seriesAxes: readonly Axis[],
  axes: Axes,
): { labels: string[]; indexOf(result: PointResult): number } {
  // Counts through the axes like digits. A point to which one does not apply comes after its values.
  const orderOf = ({ point }: PointResult): number =>
    seriesAxes.reduce((order, { key, values }) => {
      const index = values.findIndex(({ value }) => value === valueAt(point, key))
      return order * (values.length + 1) + (axes.applies(point, key) ? index : values.length)
    }, 0)
  const groups = [...Map.groupBy(results, orderOf)].sort(([a], [b]) => a - b)
  return {
    labels: groups.map(([, [{ point }]]) =>
      plainText(seriesAxes.map(({ key }) => axes.labelAt(point, key)).join(', ')),
    ),
    indexOf: (result) => groups.findIndex(([order]) => order === orderOf(result)),
  }
}

function splitIntoPanels(
  results: readonly PointResult[],
  panelAxes: readonly Axis[],
  axes: Axes,
): { title: string; members: Cell[] }[] {
  const keyOf = ({ point }: PointResult): string => JSON.stringify(panelAxes.map(({ key }) => valueAt(point, key)))
  const groups = [...Map.groupBy(results, keyOf).values()].map((own) => {
    const { point } = own[0]
    const fixed = panelAxes.filter(({ key }) => axes.applies(point, key))
    return { point, own, fixed, members: own.map((result) => ({ result, standsIn: false })) }
  })
  // Points to which a panel's setting does not apply join each panel that they stand for.
  const standing = groups.filter((group) => {
    if (group.fixed.length === panelAxes.length) return true
    const hosts = groups.filter(
      (host) =>
        host.fixed.length > group.fixed.length &&
        group.fixed.every(({ key }) => valueAt(host.point, key) === valueAt(group.point, key)),
    )
    for (const host of hosts) host.members.push(...group.own.map((result) => ({ result, standsIn: true })))
    return hosts.length === 0
  })
  return standing.map(({ point, members }) => ({ title: axes.describe(point, panelAxes), members }))
}
