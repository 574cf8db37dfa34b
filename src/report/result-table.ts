import type { Analysis } from '../analysis/analyse-run.ts'
import { bottleneckAt } from '../analysis/bottleneck.ts'
import type { Metric } from '../analysis/metric.ts'
import { isUnchecked, type PointResult, troubleOf } from '../analysis/point-result.ts'
import { formatBracket } from '../analysis/search-result.ts'
import { formatEstimate } from '../analysis/wording.ts'
import { formatCount, formatDuration } from '../model/units.ts'

export interface TextTable {
  head: string[]
  rows: string[][]
}

export const NOT_MEASURED = '–'

/** Each point's place in its contest, from the fastest point of the first load on. */
export function standingsOf({ contests }: Analysis): Map<PointResult, string> {
  const standings = new Map<PointResult, string>()
  for (const { unbeaten, beaten, unranked } of contests) {
    const comparable = [...unbeaten, ...beaten].filter(({ sound }) => sound.length > 1)
    const lead = unbeaten.length === 1 ? 'fastest' : 'tied'
    for (const one of unbeaten) standings.set(one, comparable.length > 1 && one.sound.length > 1 ? lead : 'ok')
    for (const one of beaten) standings.set(one, 'slower')
    for (const one of unranked) standings.set(one, troubleOf(one) ?? '')
  }
  for (const [one, standing] of standings) {
    if (isUnchecked(one)) standings.set(one, standing === 'ok' ? 'unchecked' : `${standing}, unchecked`)
  }
  return standings
}

const figureHeads: Record<Metric['key'], string[]> = {
  processingMs: ['Processing time (95%)', 'Samples/s'],
  'latencyMs.p99': ['p99 latency (95%)', 'p50', 'Max'],
  sustainedRate: ['Sustained samples/s', 'Limited by'],
}

/** The tables of the terminal and of the page: one for each kind of figure. */
export function resultTables(analysis: Analysis): TextTable[] {
  const { axes, results, metrics } = analysis
  const byStore = results.some(hasSeveralStores)
  const standings = [...standingsOf(analysis)]
  return metrics.map((metric) => {
    const own = standings.filter(([result]) => result.metric === metric)
    const naming = analysis.naming.get(metric) ?? []
    const figureHead = figureHeads[metric.key]
    const rows = own.map(([result, standing]) => {
      const { point, timings, sound, bad, warnings } = result
      const bottleneck = bottleneckAt(result, analysis.run.machine.cores)
      const stores = [...(timings?.stores ?? [])].map(([store, { headline }]) => `${store} ${formatEstimate(headline)}`)
      return [
        ...naming.map(({ key }) => axes.labelAt(point, key)),
        ...(figureCells(result) ?? figureHead.map(() => NOT_MEASURED)),
        ...(byStore ? [hasSeveralStores(result) ? stores.join('\n') : ''] : []),
        bad.length > 0 ? `${sound.length} of ${sound.length + bad.length}` : String(sound.length),
        [standing, ...warnings].join(', '),
        bottleneck?.kind ?? NOT_MEASURED,
      ]
    })
    const last = [...(byStore ? ['By store'] : []), metric.isTime ? 'Trials' : 'Searches', 'Verdict', 'Bottleneck']
    return { head: [...naming.map(({ title }) => title), ...figureHead, ...last], rows }
  })
}

export function hasSeveralStores({ timings }: PointResult): boolean {
  return (timings?.stores.size ?? 0) > 1
}

/** The input's size over the mean time. A mean of each trial's rate would flatter an uneven pipeline. */
export function samplesPerSecond({ sound, timings }: PointResult): number | null {
  const samples = sound[0]?.samples
  return samples && timings && !timings.pipeline.latency ? (1000 * samples) / timings.pipeline.headline.value : null
}

export function limitsOf({ search }: PointResult): string {
  return [...new Set(search?.brackets.map(({ limit }) => limit))].join(', ')
}

function figureCells(result: PointResult): string[] | null {
  const { search, timings } = result
  if (search?.span) return [formatBracket(search.span), limitsOf(result)]
  if (!timings) return null
  const { headline, latency } = timings.pipeline
  if (latency) return [formatEstimate(headline), formatDuration(latency.p50.value), formatDuration(latency.maxMs)]
  const rate = samplesPerSecond(result)
  return [formatEstimate(headline), rate === null ? NOT_MEASURED : formatCount(Number(rate.toPrecision(3)))]
}
