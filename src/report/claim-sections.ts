import type { Analysis } from '../analysis/analyse-run.ts'
import { type ClaimResult, findingOf, type JudgedPair } from '../analysis/claims.ts'
import { describeInput, describeMachine, formatEstimate, listed } from '../analysis/wording.ts'
import type { Paper } from '../model/report-request.ts'
import type { Run } from '../model/run.ts'
import { folded, html, type Markup, table, tableSection } from './markup.ts'
import { NOT_MEASURED, type TextTable } from './result-table.ts'
import { scopeOf } from './setup-sections.ts'

export function claimsSummary(claims: readonly ClaimResult[]): string[] {
  const counts = [...Map.groupBy(claims, ({ outcome }) => outcome)].map(
    ([outcome, { length }]) => `${length} ${outcome}`,
  )
  return claims.length > 0 ? [`Claims: ${listed(counts)}.`] : []
}

export function claimsSection(claims: readonly ClaimResult[], analysis: Analysis): Markup {
  if (claims.length === 0) return html``
  const items = claims.map((result) => {
    const { claim, outcome, reason, pairs } = result
    return html`<div class="claim"><span class="outcome ${outcome}">${outcome}</span><div>${claim.says}
<p class="note">${reason}</p>${pairs.length > 0 ? folded('Figures', table(pairTable(result, analysis))) : ''}</div></div>\n`
  })
  return html`<h2>Claims</h2><p class="note">Each claim is tested on pairs of points that are otherwise alike. Every pair
must hold to support it, and one that fails contradicts it. An outcome speaks for this machine and this input only.</p>${items}`
}

function pairTable({ claim, varied, pairs }: ClaimResult, { axes }: Analysis): TextTable {
  const compared = varied.map((key) => axes.of(key))
  const context = axes
    .varyingAmong(pairs.flatMap(({ a, b }) => [a.point, b.point]))
    .filter(({ key }) => !varied.includes(key))
  const side = ({ point, score }: JudgedPair['a']): string =>
    `${axes.describe(point, compared)}: ${score ? formatEstimate(score, score.metric.format) : NOT_MEASURED}`
  const rows = pairs.map((pair) => {
    const { a, b, ratio } = pair
    const [value, low, high] = [ratio?.value, ratio?.low, ratio?.high].map((end) => Number(end?.toPrecision(3)))
    // A setting that does not apply to one side is read from the other.
    const shared = context.map(({ key }) => axes.labelAt(axes.applies(a.point, key) ? a.point : b.point, key))
    return [
      ...shared,
      side(a),
      side(b),
      ratio ? `${value} (${low} to ${high})` : NOT_MEASURED,
      findingOf(pair, claim.test),
    ]
  })
  return { head: [...context.map(({ title }) => title), 'A', 'B', 'A ÷ B (corrected 95%)', 'Finding'], rows }
}

export function paperSection(paper: Paper, run: Run): Markup {
  const versionHere = (name: string): string =>
    Object.entries(run.versions).find(([used]) => used.toLowerCase() === name.toLowerCase())?.[1] ?? 'not recorded'
  const rows = [
    ...Object.entries(paper.versions).map(([name, version]) => [name, version, versionHere(name)]),
    ['Machine', paper.machine, `${describeMachine(run)}\n${scopeOf(run)}`],
    ['Input', paper.input, describeInput(run)],
    ['Thresholds', paper.thresholds, modelOf(run)],
    ['Repeats', String(paper.repeats), String(run.scenario.repeats)],
  ]
  const differences = { head: ['What', 'The paper', 'This run'], rows }
  return html`${tableSection('How this run differs from the paper', paper.citation, differences)}
<ul>${paper.notes.map((note) => html`<li>${note}</li>`)}</ul>`
}

function modelOf({ scenario: { input } }: Run): string {
  return typeof input.model === 'string' ? `The model ${input.model}` : "The built-in model, which is not the paper's"
}
