import type { Analysis } from '../analysis/analyse-run.ts'
import { valueAt } from '../analysis/axes.ts'
import type { PointChange, RunComparison } from '../analysis/compare-runs.ts'
import { type PointResult, troubleOf } from '../analysis/point-result.ts'
import { counted, formatEstimate, formatShare, listed } from '../analysis/wording.ts'
import { formatCount, formatDuration } from '../model/units.ts'
import { plainText } from './plain-text.ts'
import { NOT_MEASURED } from './result-table.ts'

const COMPARISON_FORMAT_VERSION = 1
/** A pull request's comment holds 65,536 characters. */
const MOST_ROWS = 100
const MOST_NAMED = 10
const worstFirst: readonly PointChange['verdict'][] = [
  'newly incorrect',
  'worse',
  'cannot tell',
  'better',
  'no detectable change',
]
const headings = { pass: 'No regression', regression: 'Regression', 'cannot tell': 'Cannot tell' }

/** Inside a code span, nothing is a link, a mention, an emoji or HTML. Only a table's bar still needs escaping. */
function literal(text: string | null): string {
  const line = plainText(text ?? '')
    .replace(/[\s\p{Cf}]+/gu, ' ')
    .replace(/\\*\|/g, '\\|')
    .trim()
  if (!line) return NOT_MEASURED
  const longest = Math.max(0, ...(line.match(/`+/g) ?? []).map(({ length }) => length))
  const [fence, space] = ['`'.repeat(longest + 1), longest > 0 ? ' ' : '']
  return `${fence}${space}${line}${space}${fence}`
}

function table(head: readonly string[], rows: readonly string[][]): string[] {
  const lines = [head, head.map(() => '---'), ...rows.slice(0, MOST_ROWS)].map((row) => `| ${row.join(' | ')} |`)
  const more = rows.length > MOST_ROWS ? [`\`--json\` has ${counted(rows.length - MOST_ROWS, 'more row')}.`] : []
  return rows.length > 0 ? [lines.join('\n'), ...more] : []
}

export function comparisonMarkdown(comparison: RunComparison): string {
  const { outcome, base, fresh, tolerance, onlyIn, differences } = comparison
  const points = comparison.points.toSorted((a, b) => worstFirst.indexOf(a.verdict) - worstFirst.indexOf(b.verdict))
  const figure = ({ score }: PointResult): string => (score ? formatEstimate(score, score.metric.format) : NOT_MEASURED)
  const rows = points.map(({ name, verdict, note, ratio, ...sides }) => [
    literal(name),
    figure(sides.base),
    figure(sides.fresh),
    ratio ? `${percent(ratio.value)} (${percent(ratio.low)} to ${percent(ratio.high)})` : NOT_MEASURED,
    `${worstFirst.indexOf(verdict) < 2 ? `**${verdict}**` : verdict}${note ? `: ${literal(note)}` : ''}`,
  ])
  const limits = [
    formatShare(tolerance.share),
    ...(fresh.metrics.some(({ isTime }) => isTime) ? [formatDuration(tolerance.ms)] : []),
  ]
  const method =
    `Figures are the ${metricsIn(fresh)}, with 95% intervals. A point is better or worse only if its change, corrected for ` +
    `${counted(points.length, 'point')}, lies wholly beyond ${limits.join(' and ')}.`
  const unmatched = (side: string, names: readonly string[]): string[] => {
    const more = names.length > MOST_NAMED ? `, and ${formatCount(names.length - MOST_NAMED)} more` : ''
    return names.length > 0
      ? [`Only in the ${side} run: ${names.slice(0, MOST_NAMED).map(literal).join(', ')}${more}.`]
      : []
  }
  const differing = differences.map((one) => [literal(one.name), literal(one.base), literal(one.new)])
  const runName = ({ run }: Analysis): string => literal(`${run.scenario.name} ${run.id}`)
  return [
    `### kappabench: ${headings[outcome]}`,
    `${runName(fresh)} against ${runName(base)}: ${summaryOf(comparison, points)}`,
    ...table(['Point', 'Base', 'New', 'Change', 'Verdict'], rows),
    ...(rows.length > 0 ? [method] : []),
    ...unmatched('base', onlyIn.base),
    ...unmatched('new', onlyIn.fresh),
    ...(differing.length > 0 ? ['The runs also differ in these, and any of them may be the cause of a change.'] : []),
    ...table(['What', 'Base', 'New'], differing),
  ].join('\n\n')
}

const metricsIn = ({ metrics }: Analysis): string => listed(metrics.map(({ name }) => name))

function summaryOf({ base, fresh }: RunComparison, points: readonly PointChange[]): string {
  if (!base.metrics.some((metric) => fresh.metrics.includes(metric))) {
    return `no point matches, since the base run measured the ${metricsIn(base)} and the new one the ${metricsIn(fresh)}.`
  }
  if (points.length === 0) return 'no point matches, since the runs sweep different values.'
  const tally = [...Map.groupBy(points, ({ verdict }) => verdict)].map(
    ([verdict, { length }]) => `${verdict} at ${length}`,
  )
  const advice = points.some(({ note }) => note === 'too few repeats') ? ' Run both with more repeats.' : ''
  return `of ${counted(points.length, 'point')}, ${listed(tally)}.${advice}`
}

function percent(ratio: number): string {
  if (ratio > 1000) return 'no bound'
  return `${ratio < 0.995 ? '−' : '+'}${formatShare(Math.abs(ratio - 1))}`
}

export function comparisonJson(comparison: RunComparison): string {
  const { outcome, base, fresh, tolerance, axes, points, onlyIn, differences } = comparison
  const runOf = ({ run }: Analysis): object => ({ id: run.id, name: run.scenario.name, startedAt: run.startedAt })
  const sideOf = (result: PointResult): object => ({
    point: result.point.id,
    status: troubleOf(result) ?? 'ok',
    trials: result.sound.length,
    value: result.score?.value ?? null,
    interval: result.score?.interval ?? null,
  })
  const document = {
    ...{ formatVersion: COMPARISON_FORMAT_VERSION, outcome, tolerance },
    ...{ base: runOf(base), new: runOf(fresh) },
    points: points.map(({ name, verdict, note, ratio, ...sides }) => ({
      name,
      metric: sides.fresh.metric.key,
      settings: Object.fromEntries(axes.map(({ key }) => [key, valueAt(sides.fresh.point, key)])),
      ...{ verdict, note, ratio, base: sideOf(sides.base), new: sideOf(sides.fresh) },
    })),
    ...{ onlyInBase: onlyIn.base, onlyInNew: onlyIn.fresh, differences },
  }
  return JSON.stringify(document, null, 2)
}
