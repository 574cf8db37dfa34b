import type { Analysis } from '../analysis/analyse-run.ts'
import { hasFault } from '../analysis/fault-cost.ts'
import type { PointResult } from '../analysis/point-result.ts'
import { counted } from '../analysis/wording.ts'
import type { Gauges, Series, Trial } from '../model/trial.ts'
import type { Guide, Plot, PlotPanel, Trace } from './plot.ts'
import { pointName } from './trial-sections.ts'

const MOST_PLOTS = 12
const MOST_GAUGES = 8
const troubleKeys = ['sinkRate', 'poisonEvery', 'rowWaitMs'] as const

type Quantity = Pick<PlotPanel, 'y' | 'traces'>

/** One trial from start to end, for each point at which something happens on the way: a fault, a shape or a mechanism. */
export async function timePlots(analysis: Analysis): Promise<Plot[]> {
  const eventful = analysis.results.filter(
    (result) =>
      !result.search &&
      (hasFault(result) ||
        (result.point.settings.shape ?? 'steady') !== 'steady' ||
        troubleKeys.some((key) => result.point.settings[key]) ||
        result.sound.some(({ mechanisms }) => mechanisms)),
  )
  const plots = await Promise.all(eventful.slice(0, MOST_PLOTS).map((result) => plotOf(result, analysis)))
  if (eventful.length > MOST_PLOTS)
    plots.flat().at(-1)?.notes.push(`Only the first ${MOST_PLOTS} of ${eventful.length} such points are drawn.`)
  return plots.flat()
}

async function plotOf(result: PointResult, analysis: Analysis): Promise<Plot[]> {
  const { point, sound, bad } = result
  const slowness = (trial: Trial): number => trial.recoveryMs ?? trial.latencyMs?.p99 ?? trial.processingMs ?? 0
  const trial = sound.toSorted((a, b) => slowness(a) - slowness(b))[sound.length >> 1] ?? bad[0]
  if (!trial) return []
  const { series, gauges } = await analysis.detailOf(trial)
  if (!series) return []
  const x = { title: 'Time (s)', max: Math.ceil((series.stepMs * series.seen.length) / 1000) }
  const quantities = [...flowOf(series), ...(gauges ? gaugesOf(gauges, trial) : [])]
  const which =
    sound.length > 1
      ? `, the median of ${counted(sound.length, 'trial')}`
      : sound.length > 0
        ? ''
        : ` (${trial.status})`
  const marks = trial.fault ? ' The dashed line is the fault, and the band is the time to recover.' : ''
  return [
    {
      name: `over-time-${point.id}`,
      title: hasFault(result) ? `${point.settings.fault}, over time` : 'Over time',
      subtitle: pointName(result, analysis),
      legend: ['pipeline', 'source'],
      panels: quantities.map((quantity) => ({ ...quantity, x, guides: faultGuides(trial) })),
      notes: [`Trial ${trial.id}${which}.${marks}`],
    },
  ]
}

function faultGuides({ fault, recoveryMs }: Trial): Guide[] {
  if (!fault) return []
  const at = fault.atMs / 1000
  return [
    { axis: 'x', at, label: 'fault' },
    { axis: 'x', at, to: at + (recoveryMs ?? 0) / 1000, label: '' },
  ]
}

function flowOf({ stepMs, sent, seen, worstLatencyMs }: Series): Quantity[] {
  const line = (values: readonly (number | null)[], series = 0): Trace => ({
    series,
    look: 'line',
    dots: values.map((y, bucket) => ({ x: ((bucket + 1) * stepMs) / 1000, y })),
  })
  const rates = (totals: readonly number[]): number[] =>
    totals.map((total, bucket) => Math.round((1000 * (total - (totals[bucket - 1] ?? 0))) / stepMs))
  // A backlog was sent before the clock started.
  const wasSentEarlier = sent[0] === sent.at(-1)
  const latency = line(worstLatencyMs)
  const hasLatency = worstLatencyMs.some((ms) => ms !== null)
  return [
    { y: { title: 'Samples/s' }, traces: [line(rates(seen)), ...(wasSentEarlier ? [] : [line(rates(sent), 1)])] },
    ...(hasLatency
      ? [{ y: { title: 'Worst latency (ms)' }, traces: [{ ...latency, look: 'dots' as const, small: true }] }]
      : []),
    { y: { title: 'Lag (samples)' }, traces: [line(sent.map((total, bucket) => total - (seen[bucket] ?? 0)))] },
  ]
}

function gaugesOf({ atMs, values }: Gauges, { fault, settings }: Trial): Quantity[] {
  // A dead processor gives no readings, so the line is broken there.
  const outage =
    fault && settings.fault === 'kill-processor' ? [{ x: (fault.atMs + fault.undoneMs) / 2000, y: null }] : []
  return Object.entries(values)
    .slice(0, MOST_GAUGES)
    .map(([title, readings]) => {
      const read = readings.map((y, index) => ({ x: (atMs[index] ?? 0) / 1000, y }))
      const dots = [...outage, ...read].sort((a, b) => a.x - b.x)
      // A line of zeros would otherwise get an axis from -1.
      const y = readings.some(Boolean) ? { title } : { title, max: 1 }
      return { y, traces: [{ series: 0, look: 'line', dots }] }
    })
}
