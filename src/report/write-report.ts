import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { analyseFolder } from '../analysis/analyse-run.ts'
import { judgeClaim } from '../analysis/claims.ts'
import { answerOf } from './answer.ts'
import { chooseFigures } from './choose-figures.ts'
import { claimsSummary } from './claim-sections.ts'
import { drawFigure } from './draw-figure.ts'
import { renderPage } from './page.ts'
import { plainText } from './plain-text.ts'
import { chartCsv, summaryCsv } from './points-csv.ts'
import { resultTables } from './result-table.ts'
import { terminalTable } from './terminal-table.ts'

export interface Report {
  /** For the terminal, as is the table. */
  answer: string
  table: string
  htmlPath: string
}

/** Rewrites summary.csv, the charts and report.html from a stored run, finished or not. */
export async function writeReport(directory: string): Promise<Report> {
  const analysis = await analyseFolder(directory)
  await writeFile(join(directory, 'summary.csv'), summaryCsv(analysis))

  await mkdir(join(directory, 'charts'), { recursive: true })
  const charts = []
  for (const figure of chooseFigures(analysis)) {
    // A stored run may come from anyone, so a name must not be able to leave the folder.
    const name = figure.name.replace(/[^\w-]/g, '_')
    const { png, svg } = drawFigure(figure)
    const files = { png, svg, csv: chartCsv(analysis, figure.results) }
    for (const [extension, content] of Object.entries(files)) {
      await writeFile(join(directory, 'charts', `${name}.${extension}`), content)
    }
    charts.push({ name, title: figure.title, png })
  }

  const claims = analysis.run.scenario.report.claims.map((claim) => judgeClaim(claim, analysis))
  const answer = [...answerOf(analysis), ...claimsSummary(claims)]
  const htmlPath = join(directory, 'report.html')
  await writeFile(htmlPath, await renderPage({ analysis, answer, claims, charts }))
  const outcomes = claims.map(({ outcome, claim }) => plainText(`${outcome.padEnd(13)} ${claim.says}`))
  const table = [...resultTables(analysis).map(terminalTable), ...outcomes].join('\n')
  return { answer: plainText(answer.join('\n')), table, htmlPath }
}
