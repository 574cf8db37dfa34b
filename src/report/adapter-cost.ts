import type { Analysis } from '../analysis/analyse-run.ts'
import { estimateMean } from '../analysis/estimate.ts'
import type { PointResult } from '../analysis/point-result.ts'
import { isFlawed } from '../analysis/point-result.ts'
import { ALPHA, Sample } from '../analysis/student.ts'
import { formatSpan } from '../analysis/wording.ts'
import { formatCount, formatDuration } from '../model/units.ts'
import { html, type Markup, table } from './markup.ts'
import { pointName } from './trial-sections.ts'

const MOST_IN_ANSWER = 4

/** A trial's figure, and that of the direct run that followed it. */
type Pair = [adapter: number, direct: number]

interface Cost {
  /** Each has the figure's name, its direct value, its value through the adapter, and the cost. */
  rows: string[][]
  sentence: string
}

/** The mean of the pairs' own contrasts, which cancels the machine's drift, with its 95% interval. */
function contrast(values: readonly number[], format: (mean: number) => string): string {
  const sample = Sample.of(values)
  const half = sample.halfWidth(ALPHA)
  const interval = half === null ? ' (one trial)' : ` (${formatSpan(sample.mean - half, sample.mean + half, format)})`
  return format(sample.mean) + interval
}

const meansOf = (pairs: readonly Pair[]): number[] =>
  [1, 0].map((side) => estimateMean(pairs.map((pair) => pair[side] as number)).value)

function added(pairs: readonly Pair[]): string {
  const signed = (ms: number): string => `${ms < 0 ? '−' : '+'}${formatDuration(Math.abs(ms))}`
  return contrast(
    pairs.map(([adapter, direct]) => adapter - direct),
    signed,
  )
}

function timeRow(figure: string, pairs: readonly Pair[]): string[] {
  return [figure, ...meansOf(pairs).map(formatDuration), added(pairs)]
}

function costOf(result: PointResult): Cost | null {
  const { sound, search } = result
  // No speed without a verdict.
  if (isFlawed(result) || search) return null
  const times = sound.flatMap(({ processingMs, direct }): Pair[] =>
    processingMs && direct?.processingMs ? [[processingMs, direct.processingMs]] : [],
  )
  if (times.length > 0) {
    const logs = times.map(([adapter, direct]) => Math.log(direct / adapter))
    const kept = contrast(logs, (log) => `${(100 * Math.exp(log)).toFixed(1)}%`)
    const rates = meansOf(times).map((ms) =>
      formatCount(Number(((1000 * (sound[0]?.samples ?? 0)) / ms).toPrecision(3))),
    )
    return {
      rows: [['Records/s', ...rates, `keeps ${kept}`], timeRow('Total time', times)],
      sentence: `keeps ${kept} of the direct run's throughput`,
    }
  }
  const latencies = (key: 'p50' | 'p99'): Pair[] =>
    sound.flatMap(({ latencyMs, direct }): Pair[] =>
      latencyMs && direct?.latencyMs ? [[latencyMs[key], direct.latencyMs[key]]] : [],
    )
  if (latencies('p50').length === 0) return null
  return {
    rows: [timeRow('Median latency', latencies('p50')), timeRow('p99 latency', latencies('p99'))],
    sentence: `changes the direct run's median latency by ${added(latencies('p50'))}`,
  }
}

function costsOf(analysis: Analysis): (Cost & { name: string })[] {
  return analysis.results.flatMap((result) => {
    const cost = costOf(result)
    return cost ? { ...cost, name: pointName(result, analysis) } : []
  })
}

/** For the answer. A large sweep has only the table. */
export function adapterCostSummary(analysis: Analysis): string[] {
  const costs = costsOf(analysis)
  return costs.length > MOST_IN_ANSWER ? [] : costs.map(({ name, sentence }) => `At ${name}, the adapter ${sentence}.`)
}

/** Left out unless a user's program was run. */
export function adapterCostSection(analysis: Analysis): Markup | string {
  const rows = costsOf(analysis).flatMap((cost) =>
    cost.rows.map((row, index) => [index === 0 ? cost.name : '', ...row]),
  )
  const failures = analysis.results.flatMap(({ sound }) =>
    sound.flatMap(({ id, direct }) => (direct?.failure ? `Trial ${id} has no pair. ${direct.failure}` : [])),
  )
  if (rows.length + failures.length === 0) return ''
  const elsewhere =
    analysis.run.runtime === 'process' ? '' : ' The direct runs were on the host, and not in a container.'
  return html`<h2>The adapter's cost</h2>
<p class="note">After each trial the same program ran directly on the same records, with the same time to start: from
files to files for throughput, and between pipes on the same schedule for latency. So the cost includes Kafka, the store
and the cores that they take. Figures are means over these pairs, and brackets hold 95% intervals.${elsewhere}</p>
${table({ head: ['Point', 'Figure', 'Directly', 'Through the adapter', 'Cost (95%)'], rows })}
${failures.map((failure) => html`<pre>${failure}</pre>`)}`
}
