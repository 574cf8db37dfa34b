import Papa from 'papaparse'
import type { Analysis } from '../analysis/analyse-run.ts'
import { DOES_NOT_APPLY, valueAt } from '../analysis/axes.ts'
import { bottleneckAt } from '../analysis/bottleneck.ts'
import type { Estimate } from '../analysis/estimate.ts'
import { faultCostOf, hasFault } from '../analysis/fault-cost.ts'
import { type Metric, metrics } from '../analysis/metric.ts'
import { type PointResult, trialsOf } from '../analysis/point-result.ts'
import type { Timing } from '../analysis/timing.ts'
import { meanCpuSeconds, peakMemoryBytes, roles } from '../analysis/usage.ts'
import type { SettingKey, SettingValue } from '../model/settings.ts'
import { plainText } from './plain-text.ts'
import { hasSeveralStores, limitsOf, samplesPerSecond, standingsOf } from './result-table.ts'

type Column = [name: string, cell: (result: PointResult) => SettingValue | undefined]

/** summary.csv: every setting and every figure, one row for each point. */
export function summaryCsv(analysis: Analysis): string {
  const { results } = analysis
  const keys = new Set(results.flatMap(({ point }) => Object.keys(point.settings) as SettingKey[]))
  const rowCount =
    (kind: 'lost' | 'duplicated' | 'wrong' | 'dead') =>
    (result: PointResult): number | null => {
      const counts = trialsOf(result).flatMap(({ rows }) => rows?.[kind] ?? [])
      return counts.length > 0 ? counts.reduce((sum, count) => sum + count) : null
    }
  return toCsv(results, [
    ...figureColumns(analysis, results, [...keys]),
    ['samples', ({ plan }) => plan?.samples],
    ['resolutionMs', ({ score }) => rounded((score?.metric.isTime && score.resolution) || null)],
    ...(['lost', 'duplicated', 'wrong', 'dead'] as const).map((kind): Column => [`rows.${kind}`, rowCount(kind)]),
    ...roles.map((role): Column => [`cpuSeconds.${role}`, (result) => rounded(meanCpuSeconds(result, role))]),
    ...roles.map((role): Column => [`peakMemoryBytes.${role}`, (result) => peakMemoryBytes(result, role)]),
    ['bottleneck', (result) => bottleneckAt(result, analysis.run.machine.cores)?.kind],
    ['reason', ({ plan, bad }) => plan?.skipped ?? bad[0]?.reason],
  ])
}

/** A chart's data. A point is there once, however many values it stands for. */
export function chartCsv(analysis: Analysis, results: readonly PointResult[]): string {
  const keys = new Set<SettingKey>(['processor', 'sink', ...analysis.varying.map(({ key }) => key)])
  return toCsv(results, figureColumns(analysis, results, [...keys]))
}

function figureColumns(analysis: Analysis, results: readonly PointResult[], keys: readonly SettingKey[]): Column[] {
  const { axes } = analysis
  const has = (metric: Metric): boolean => results.some((result) => result.metric === metric)
  const standings = standingsOf(analysis)
  const stores = new Set(results.filter(hasSeveralStores).flatMap(({ timings }) => [...(timings?.stores.keys() ?? [])]))
  const settingColumn = (key: SettingKey): Column => {
    const swept = axes.of(key).values.length > 0
    return [key, ({ point }) => (swept && !axes.applies(point, key) ? DOES_NOT_APPLY : valueAt(point, key))]
  }
  const timings = (prefix: string, of: (result: PointResult) => Timing | undefined): Column[] => [
    ...(has(metrics.processing) ? processingColumns(prefix, of) : []),
    ...(has(metrics.latency) ? latencyColumns(prefix, of) : []),
  ]
  return [
    ['point', ({ point }) => point.id],
    ...keys.map(settingColumn),
    ['verdict', (result) => standings.get(result)],
    ['trials', ({ sound }) => sound.length],
    ['badTrials', ({ bad }) => bad.length],
    ...timings('', ({ timings }) => timings?.pipeline),
    ...[...stores].flatMap((store) => timings(`${store}.`, ({ timings }) => timings?.stores.get(store))),
    ...(has(metrics.rate) ? searchColumns : []),
    ...(has(metrics.processing) ? unpacedColumns : []),
    ...(has(metrics.latency) ? [ceilingColumn] : []),
    ...(results.some(hasFault) ? faultColumns : []),
    ['warnings', ({ warnings }) => warnings.join(' ')],
  ]
}

function withInterval(name: string, of: (result: PointResult) => Estimate | null | undefined): Column[] {
  return [
    [name, (result) => rounded(of(result)?.value)],
    [`${name}.low`, (result) => rounded(of(result)?.interval?.low)],
    [`${name}.high`, (result) => rounded(of(result)?.interval?.high)],
  ]
}

function processingColumns(prefix: string, of: (result: PointResult) => Timing | undefined): Column[] {
  return withInterval(`${prefix}processingMs`, (result) => (of(result)?.latency ? null : of(result)?.headline))
}

function latencyColumns(prefix: string, of: (result: PointResult) => Timing | undefined): Column[] {
  return [
    ...withInterval(`${prefix}latencyMs.p50`, (result) => of(result)?.latency?.p50),
    ...withInterval(`${prefix}latencyMs.p99`, (result) => of(result)?.latency && of(result)?.headline),
    [`${prefix}latencyMs.max`, (result) => rounded(of(result)?.latency?.maxMs)],
  ]
}

const ceilingColumn: Column = ['ceilingRate', ({ plan }) => rounded(plan?.ceilingRate)]
const unpacedColumns: Column[] = [
  ['samplesPerSecond', (result) => rounded(samplesPerSecond(result))],
  ['commitFloorMs', ({ plan }) => rounded(plan?.commitFloorMs)],
]
const searchColumns: Column[] = [
  ...withInterval('sustainedRate', ({ search, score }) => search && score),
  ['bracket.low', ({ search }) => search?.span?.low],
  ['bracket.high', ({ search }) => search?.span?.high],
  ['bracket.limit', limitsOf],
]
const faultColumns: Column[] = [
  ...withInterval('recoveryMs', (result) => faultCostOf(result).recoveryMs),
  ['caughtUp', (result) => faultCostOf(result).recoveryMs && faultCostOf(result).caughtUp],
  ...withInterval('replayed', (result) => faultCostOf(result).replayed),
]

function rounded(value: number | null | undefined): number | null {
  return typeof value === 'number' ? Math.round(value * 1000) / 1000 : null
}

function toCsv(results: readonly PointResult[], columns: readonly Column[]): string {
  return csvOf([columns.map(([name]) => name), ...results.map((result) => columns.map(([, cell]) => cell(result)))])
}

export function csvOf(rows: readonly (SettingValue | undefined)[][]): string {
  const plain = rows.map((row) => row.map((cell) => (typeof cell === 'string' ? plainText(cell) : cell)))
  return `${Papa.unparse(plain, { escapeFormulae: /^[=+\-@\t\r]/, newline: '\n' })}\n`
}
