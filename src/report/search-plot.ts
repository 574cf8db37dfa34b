import type { Analysis } from '../analysis/analyse-run.ts'
import type { PointResult } from '../analysis/point-result.ts'
import { formatBracket, isSustained, rateOf } from '../analysis/search-result.ts'
import type { Guide, Plot, PlotPanel } from './plot.ts'
import { pointName } from './trial-sections.ts'

const PANELS_IN_A_PLOT = 8
const MOST_PLOTS = 6

/** A panel for each point, with a dot for each probe. Probes differ in rate, so none are averaged. */
export function searchPlots(analysis: Analysis): Plot[] {
  const searched = analysis.results.filter(({ search }) => search?.probes.some(({ latencyMs }) => latencyMs))
  const plots = Math.min(MOST_PLOTS, Math.ceil(searched.length / PANELS_IN_A_PLOT))
  return Array.from({ length: plots }, (_, index) => ({
    name: `latency-by-rate-${index + 1}`,
    title: 'Latency against rate',
    subtitle: 'Each dot is one probe',
    legend: ['sustained', 'not sustained'],
    panels: searched
      .slice(index * PANELS_IN_A_PLOT, (index + 1) * PANELS_IN_A_PLOT)
      .map((one) => panelOf(one, analysis)),
    notes: ['The band spans the brackets of all searches. A probe that stalled has no latency, and no dot.'],
  }))
}

function panelOf(result: PointResult, analysis: Analysis): PlotPanel {
  const { probes = [], span = null } = result.search ?? {}
  const guides: Guide[] = [{ axis: 'y', at: result.point.settings.searchP99Ms ?? 0, label: 'target' }]
  if (span?.low)
    guides.push({ axis: 'x', at: span.low, to: span.high ?? undefined, label: formatBracket(span), series: 0 })
  const traces = [true, false].map((held, series) => ({
    series,
    look: 'dots' as const,
    dots: probes.flatMap((probe) =>
      probe.latencyMs && isSustained(probe) === held ? { x: rateOf(probe), y: probe.latencyMs.p99 } : [],
    ),
  }))
  const axes = { x: { title: 'Offered rate (samples/s)' }, y: { title: 'p99 latency (ms)', logarithmic: true } }
  return { title: pointName(result, analysis), ...axes, traces, guides }
}
