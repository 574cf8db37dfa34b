import type { Analysis } from '../analysis/analyse-run.ts'
import type { ClaimResult } from '../analysis/claims.ts'
import type { Recommendation } from '../analysis/recommendation.ts'
import { counted } from '../analysis/wording.ts'
import { adapterCostSection } from './adapter-cost.ts'
import { MOST_CHARTED_POINTS } from './choose-figures.ts'
import { claimsSection, paperSection } from './claim-sections.ts'
import { findingSections } from './finding-tables.ts'
import { goalSection } from './goal-sections.ts'
import { html, Markup, table } from './markup.ts'
import { resultTables } from './result-table.ts'
import { scopeOf, setupSections } from './setup-sections.ts'
import { cautionSections, usageSection, verdictSection } from './trial-sections.ts'

export interface PageChart {
  name: string
  title: string
  png: Buffer
}

export interface PageParts {
  analysis: Analysis
  answer: readonly string[]
  claims: readonly ClaimResult[]
  recommendation: Recommendation | null
  charts: readonly PageChart[]
  timelines: readonly PageChart[]
}

const style = new Markup(`
body { font: 15px/1.5 system-ui, sans-serif; color: #1a1a1a; background: white; max-width: 70rem; margin: 2rem auto; padding: 0 1rem }
h1 { margin-bottom: 0 }
h2 { margin: 2.2rem 0 .4rem; font-size: 1.2rem }
.answer { font-size: 1.15rem; border-left: 4px solid #0072b2; background: #f2f7fb; padding: .1rem 1rem; margin: 1rem 0 }
.note, figcaption { color: #555; font-size: .9rem; margin: .4rem 0 }
figure { margin: 1.5rem 0 }
img { max-width: 100%; height: auto }
.scroll { overflow-x: auto; margin: .6rem 0 }
table { border-collapse: collapse; font-size: .9rem; font-variant-numeric: tabular-nums }
th, td { text-align: left; vertical-align: top; padding: .3rem 1.2rem .3rem 0; border-bottom: 1px solid #ddd; white-space: pre-line }
th { border-bottom-color: #1a1a1a }
.claim { display: grid; grid-template-columns: 8.5rem minmax(0, 1fr); padding: .5rem 0; border-bottom: 1px solid #ddd }
.claim .note, .claim summary { margin: 0; font-size: .9rem }
.outcome { font-weight: 600; color: #555 }
.supported { color: #005a8e }
.contradicted { color: #a84300 }
summary { cursor: pointer; margin: .3rem 0 }
pre { white-space: pre-wrap; overflow-wrap: anywhere; font-size: .85rem }
`)

const tooManyToChart = html`<p class="note">A chart of over ${MOST_CHARTED_POINTS} points is left out. Name smaller
ones under charts in the scenario.</p>`

/** report.html, which loads nothing and runs no script. */
export async function renderPage(parts: PageParts): Promise<string> {
  const { analysis, answer, claims, recommendation, charts, timelines } = parts
  const { run } = analysis
  const { paper } = run.scenario.report
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>${run.scenario.name} · kappabench</title><style>${style}</style></head>
<body><h1>${run.scenario.name}</h1>
<div class="answer">${answer.map((line) => html`<p>${line}</p>`)}</div>
<p>${run.scenario.description}</p><p class="note">${scopeOf(run)}</p>
${recommendation ? goalSection(recommendation, analysis) : ''}
${charts.map(figureOf)}${analysis.results.length > MOST_CHARTED_POINTS ? tooManyToChart : ''}
${claimsSection(claims, analysis)}
${paper ? paperSection(paper, run) : ''}
${adapterCostSection(analysis)}
<h2>Results</h2><p class="note">${methodOf(analysis)}</p>${resultTables(analysis).map(table)}
${findingSections(analysis)}
${timelines.length > 0 ? html`<h2>Over time</h2>${timelines.map(figureOf)}` : ''}
${await verdictSection(analysis)}
${cautionSections(analysis)}
${usageSection(analysis)}
${setupSections(analysis)}
</body></html>
`.source
}

function figureOf({ name, title, png }: PageChart): Markup {
  return html`<figure><img alt="${title}" width="${shownWidth(png)}" src="${dataUrl(png)}">
<figcaption>charts/${name}, as PNG, SVG and CSV</figcaption></figure>\n`
}

const dataUrl = (png: Buffer): Markup => new Markup(`data:image/png;base64,${png.toString('base64')}`)

/** A PNG's width is at byte 16, and it has two pixels to each of the page's. */
const shownWidth = (png: Buffer): number => png.readUInt32BE(16) / 2

const methods = {
  processingMs: 'Processing time is the mean over the sound trials, until the last row was visible.',
  'latencyMs.p99':
    "Latency runs from when a row was due until it was visible. Percentiles are of the trials' merged histograms.",
  sustainedRate: 'A sustained rate spans the brackets of all its searches, and points are ranked by their low ends.',
}

function methodOf({ metrics, comparisons }: Analysis): string {
  const figures = metrics.map(({ key }) => methods[key])
  const intervals = 'Brackets hold 95% intervals. With several stores, the slowest counts.'
  const test =
    `A point is slower only if another beat it round by round, at 95% confidence after correction for ` +
    `${counted(comparisons, 'comparison')}, and by over twice the observer's resolution. Tied means no detectable difference.`
  return [figures, intervals, comparisons > 0 ? test : []].flat().join(' ')
}
