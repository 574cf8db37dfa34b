import { metrics } from '../analysis/metric.ts'
import { counted } from '../analysis/wording.ts'
import { type Part, type Picture, renderPicture } from './canvas.ts'
import { marks } from './cell-marks.ts'
import type { Figure } from './figure.ts'
import { footnotes, header, headerHeight } from './figure-frame.ts'
import { heatMap } from './heat-map.ts'
import { hasLines, panelChart } from './panel-chart.ts'
import { timeScale } from './scales.ts'
import { seriesStyles } from './series-styles.ts'

const MOST_PANELS = 12
const LEAST_WIDTH = 680

export function isHeatMap({ panels, series }: Figure): boolean {
  return panels.length > MOST_PANELS || series.labels.length > seriesStyles.length
}

export function drawFigure(figure: Figure): Picture {
  const legend = !isHeatMap(figure) && figure.series.title !== '' ? figure.series : { title: '', labels: [] }
  const headHeight = headerHeight(legend, LEAST_WIDTH)
  const { parts, notes } = isHeatMap(figure) ? heatMapBody(figure, headHeight) : panelBody(figure, headHeight)
  const width = Math.max(LEAST_WIDTH, ...parts.map((part) => part.left + part.width))
  const bottom = Math.max(...parts.map((part) => part.top + part.height))
  const used = marks.filter(({ fits }) => figure.results.some(fits))
  const lines = [...notes, ...used.map(({ symbol, meaning }) => `${symbol} ${meaning}.`)]
  const head = header({ ...figure, lines: hasLines(figure) }, legend, width, headHeight)
  return renderPicture([head, ...parts, footnotes(lines, bottom, width)])
}

function panelBody(figure: Figure, top: number): { parts: Part[]; notes: string[] } {
  const { panels, results } = figure
  const scale = timeScale(figure, hasLines(figure))
  const columns = panels.length === 4 ? 2 : Math.min(3, panels.length)
  const size = columns === 1 ? { width: LEAST_WIDTH, height: 360 } : { width: columns === 2 ? 420 : 360, height: 290 }
  const parts = panels.map((panel, index) => ({
    left: (index % columns) * size.width,
    top: top + Math.floor(index / columns) * size.height,
    ...size,
    config: () => panelChart(figure, panel, scale),
  }))
  const hasBars = results.some(({ score }) => score?.interval)
  const cut = scale.cutsBars ? ', cut at the frame' : ''
  const notes = [`${basisOf(figure)}${hasBars ? ` Error bars are 95% intervals${cut}.` : ''}`]
  if (hasLines(figure) && figure.series.labels.length > 1) notes.push('Series are nudged sideways so that all show.')
  if (figure.metric === metrics.processing && results.some(({ plan }) => plan?.commitFloorMs)) {
    notes.push('Dotted marks: the commit floor, which is the simulated mean wait for commits where the limit binds.')
  }
  if (figure.x.key === 'rate' && hasLines(figure) && results.some(({ plan }) => plan?.ceilingRate)) {
    notes.push('Dotted: the commit ceiling, which is the highest rate that the uncommitted limit lets through.')
  }
  return { parts, notes: [...notes, ...standInNote(figure, 'Hollow')] }
}

function heatMapBody(figure: Figure, top: number): { parts: Part[]; notes: string[] } {
  const notes = [
    `${basisOf(figure)} Darker is ${figure.metric.isTime ? 'slower' : 'faster'}. The 95% intervals are in this chart's CSV.`,
  ]
  return { parts: [heatMap(figure, top)], notes: [...notes, ...standInNote(figure, 'In brackets')] }
}

function basisOf({ results, metric }: Figure): string {
  const counts = results.flatMap(({ sound }) => sound.length || [])
  const [least, most] = [Math.min(...counts), Math.max(...counts)]
  const trials = `${least < most ? `${least} to ` : ''}${counted(most, metric.isTime ? 'trial' : 'search')}`
  if (!metric.isTime) return `Each rate is the mean low end of the brackets of ${trials}.`
  return metric === metrics.latency
    ? `Each p99 is over all the rows of ${trials}.`
    : `Each figure is the mean of ${trials}.`
}

function standInNote({ panels }: Figure, look: string): string[] {
  const present = panels.some(({ cells }) => cells.flat().some((cell) => cell?.standsIn))
  return present ? [`${look}: the setting does not apply, so one measurement stands for all its values.`] : []
}
