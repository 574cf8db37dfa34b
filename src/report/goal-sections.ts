import type { Analysis } from '../analysis/analyse-run.ts'
import { formatRate } from '../analysis/metric.ts'
import { isUnchecked } from '../analysis/point-result.ts'
import type { Candidate, Recommendation } from '../analysis/recommendation.ts'
import { counted, formatEstimate, listed } from '../analysis/wording.ts'
import type { Cost, Goal } from '../model/goal.ts'
import { formatBytes, formatCount, formatDuration } from '../model/units.ts'
import { html, type Markup, table } from './markup.ts'
import { readySettings } from './ready-settings.ts'
import { NOT_MEASURED } from './result-table.ts'

const costViews: Record<Cost, { name: string; title: string; format(value: number): string }> = {
  cpu: {
    name: 'CPU',
    title: 'CPU time for a million samples',
    format: (seconds) => `${Number(seconds.toPrecision(3))} s`,
  },
  memory: { name: 'memory', title: 'Peak memory', format: (bytes) => formatBytes(Number(bytes.toPrecision(3))) },
  latency: { name: 'latency', title: 'p99 latency', format: formatDuration },
}
const stateTexts = { met: 'meets it', unsure: 'not with confidence', missed: 'misses it' }

export function describeGoal({ p99Ms, rate, maxReplayMs }: Goal): string {
  const demands = [
    p99Ms === null ? [] : `p99 within ${formatDuration(p99Ms)}`,
    rate === null ? [] : `${formatCount(rate)} samples a second`,
    maxReplayMs === null ? [] : `replay within ${formatDuration(maxReplayMs)}`,
  ]
  return listed(demands.flat())
}

export function candidateName({ result }: Candidate, { choices }: Recommendation, { axes }: Analysis): string {
  return axes.describe(result.point, choices.length > 0 ? choices : [axes.of('processor'), axes.of('sink')])
}

export function goalSummary(recommendation: Recommendation, analysis: Analysis): string[] {
  const { goal, candidates, best, unjudged } = recommendation
  const [first, second] = candidates
  const name = (candidate: Candidate): string => candidateName(candidate, recommendation, analysis)
  const left = unjudged > 0 ? [`${counted(unjudged, 'setting')} had a bad trial or none, and could not be judged.`] : []
  if (!first) return [[`No setting meets the goal of ${describeGoal(goal)}.`, ...left].join(' ')]
  const evidence = first.checks.map(({ text }) => text).join('; ')
  if (!best) {
    const how = first.state === 'unsure' ? ' with confidence' : ''
    const verdict = `No setting meets the goal of ${describeGoal(goal)}${how}. Nearest is ${name(first)}: ${evidence}.`
    return [[verdict, ...left, whatToRun(first, analysis)].join(' ')]
  }
  const view = costViews[goal.minimise]
  const [own, next] = [best.costs[goal.minimise], second?.state === 'met' ? second.costs[goal.minimise] : null]
  const meeting = candidates.filter(({ state }) => state === 'met')
  const unmeasured = meeting.filter(({ costs }) => !costs[goal.minimise]).length
  const isClose = own?.interval && next?.interval && next.interval.low <= own.interval.high
  const sentences = [
    `Recommended: ${name(best)}. It meets the goal of ${describeGoal(goal)} with confidence: ${evidence}.`,
    meeting.length === 1
      ? 'No other setting does.'
      : unmeasured === 0
        ? `Of the ${meeting.length} that do, it has the least ${view.name}.`
        : `Of the ${meeting.length} that do, the ${view.name} of ${unmeasured} was not all measured, so another may be cheaper.`,
    isClose && second ? `Its interval for ${view.name} overlaps that of ${name(second)}, which may be as good.` : [],
    isUnchecked(best.result) ? 'Its rows were unchecked.' : [],
  ]
  return [[...sentences.flat(), ...left].join(' ')]
}

function whatToRun({ state, result }: Candidate, { run }: Analysis): string {
  if (state === 'missed') return 'Try the setting that its bottleneck suggests, or ease the goal.'
  if (result.warnings.includes('limited-by-source')) return 'Run it where the source can keep its schedule.'
  const { search } = result
  if (search?.span)
    return `Run a paced load at the goal's rate, since a search tells only ${formatRate(search.span.low)} for sure.`
  return `To settle it, resume the run with --set repeats=${Math.max(5, 2 * run.scenario.repeats)}.`
}

export function goalSection(recommendation: Recommendation, analysis: Analysis): Markup {
  const { goal, candidates, best } = recommendation
  const shown = [...new Set<Cost>([goal.minimise, 'cpu', 'memory'])]
  const rows = candidates.map((candidate) => [
    candidateName(candidate, recommendation, analysis),
    candidate === best ? 'recommended' : stateTexts[candidate.state],
    candidate.checks.map(({ text, state }) => (state === 'met' ? text : `${text}: ${stateTexts[state]}`)).join('\n'),
    ...shown.map((cost) => {
      const estimate = candidate.costs[cost]
      return estimate ? formatEstimate(estimate, costViews[cost].format) : NOT_MEASURED
    }),
  ])
  const head = ['Setting', 'Goal', 'Evidence', ...shown.map((cost) => `${costViews[cost].title} (95%)`)]
  return html`<h2>Recommendation</h2>${best ? html`<pre>${readySettings(best.result.point, analysis.run)}</pre>` : ''}
<p class="note">The goal is ${describeGoal(goal)}. A demand is met only if its whole 95% interval meets it. CPU and
memory are those of the broker, the processor and the stores. They leave out an attached service if every setting uses it,
and are not measured otherwise.</p>${rows.length > 0 ? table({ head, rows }) : ''}`
}
