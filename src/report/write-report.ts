import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { type Analysis, analyseFolder } from '../analysis/analyse-run.ts'
import { judgeClaim } from '../analysis/claims.ts'
import { type Recommendation, recommend } from '../analysis/recommendation.ts'
import { adapterCostSummary } from './adapter-cost.ts'
import { answerOf } from './answer.ts'
import type { Picture } from './canvas.ts'
import { chooseFigures } from './choose-figures.ts'
import { claimsSummary } from './claim-sections.ts'
import { crashPlots } from './crash-plot.ts'
import { drawFigure } from './draw-figure.ts'
import { drawPlot, plotCsv } from './draw-plot.ts'
import { bottleneckSummary, faultTable } from './finding-tables.ts'
import { frontPlots } from './front-plot.ts'
import { goalSummary } from './goal-sections.ts'
import { type PageChart, renderPage } from './page.ts'
import { plainText } from './plain-text.ts'
import type { Plot } from './plot.ts'
import { chartCsv, summaryCsv } from './points-csv.ts'
import { readySettings } from './ready-settings.ts'
import { resultTables } from './result-table.ts'
import { searchPlots } from './search-plot.ts'
import { terminalTable } from './terminal-table.ts'
import { timePlots } from './time-plots.ts'

export interface Report {
  /** For the terminal, as is the table. */
  answer: string
  table: string
  htmlPath: string
  /** The scenario has a goal, and no setting meets it with confidence. */
  goalMissed: boolean
}

/** Rewrites summary.csv, the charts and report.html from a stored run, finished or not. */
export async function writeReport(directory: string): Promise<Report> {
  const analysis = await analyseFolder(directory)
  await writeFile(join(directory, 'summary.csv'), summaryCsv(analysis))
  const { goal, claims: stated } = analysis.run.scenario.report
  const recommendation = goal ? recommend(goal, analysis) : null
  const { charts, timelines } = await writeCharts(join(directory, 'charts'), analysis, recommendation)

  const claims = stated.map((claim) => judgeClaim(claim, analysis))
  const answer = [
    ...(recommendation ? goalSummary(recommendation, analysis) : []),
    ...answerOf(analysis),
    ...adapterCostSummary(analysis),
    ...claimsSummary(claims),
  ]
  const htmlPath = join(directory, 'report.html')
  await writeFile(htmlPath, await renderPage({ analysis, answer, claims, recommendation, charts, timelines }))
  const tables = [...resultTables(analysis), faultTable(analysis)].filter(({ rows }) => rows.length > 0)
  const lines = [
    ...claims.map(({ outcome, claim }) => `${outcome.padEnd(13)} ${claim.says}`),
    ...bottleneckSummary(analysis),
    ...(recommendation?.best ? ['', readySettings(recommendation.best.result.point, analysis.run)] : []),
  ]
  const table = [...tables.map(terminalTable), ...lines.map(plainText)].join('\n')
  return { answer: plainText(answer.join('\n')), table, htmlPath, goalMissed: recommendation?.best === null }
}

async function writeCharts(
  folder: string,
  analysis: Analysis,
  recommendation: Recommendation | null,
): Promise<Record<'charts' | 'timelines', PageChart[]>> {
  await mkdir(folder, { recursive: true })
  const names = new Set<string>()
  const write = async (
    { title, ...chart }: Omit<PageChart, 'png'>,
    picture: Picture,
    csv: string,
  ): Promise<PageChart> => {
    // A stored run may come from anyone, so a name must not be able to leave the folder.
    let name = chart.name.replace(/[^\w-]/g, '_')
    while (names.has(name)) name += '_'
    names.add(name)
    for (const [extension, content] of Object.entries({ ...picture, csv })) {
      await writeFile(join(folder, `${name}.${extension}`), content)
    }
    return { name, title, png: picture.png }
  }
  const writePlots = async (plots: readonly Plot[]): Promise<PageChart[]> => {
    const written = []
    for (const plot of plots) written.push(await write(plot, drawPlot(plot), plotCsv(plot)))
    return written
  }
  // A scenario's own charts go first, so that they keep their names.
  const figures = []
  for (const figure of chooseFigures(analysis)) {
    figures.push(await write(figure, drawFigure(figure), chartCsv(analysis, figure.results)))
  }
  const front = recommendation ? frontPlots(recommendation, analysis) : []
  const leading = await writePlots([...front, ...crashPlots(analysis), ...searchPlots(analysis)])
  return { charts: [...leading, ...figures], timelines: await writePlots(await timePlots(analysis)) }
}
