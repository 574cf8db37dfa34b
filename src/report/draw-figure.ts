import { metrics } from '../analysis/metric.ts'
import { counted } from '../analysis/wording.ts'
import { FONT, INK, type Part, type Picture, renderPicture } from './canvas.ts'
import { marks } from './cell-marks.ts'
import type { Figure } from './figure.ts'
import { heatMap } from './heat-map.ts'
import { hasLines, panelChart } from './panel-chart.ts'
import { timeScale } from './scales.ts'
import { seriesStyles, styleOf } from './series-styles.ts'

const MOST_PANELS = 12
const LEAST_WIDTH = 680
const LINE_HEIGHT = 17

export function isHeatMap({ panels, series }: Figure): boolean {
  return panels.length > MOST_PANELS || series.labels.length > seriesStyles.length
}

export function drawFigure(figure: Figure): Picture {
  const legend = !isHeatMap(figure) && figure.series.title !== ''
  const headHeight = 54 + (legend ? legendHeight(figure) : 0)
  const { parts, notes } = isHeatMap(figure) ? heatMapBody(figure, headHeight) : panelBody(figure, headHeight)
  const width = Math.max(LEAST_WIDTH, ...parts.map((part) => part.left + part.width))
  const bottom = Math.max(...parts.map((part) => part.top + part.height))
  const used = marks.filter(({ fits }) => figure.results.some(fits))
  const lines = [...notes, ...used.map(({ symbol, meaning }) => `${symbol} ${meaning}.`)]
  const head = (): object => ({
    type: 'line',
    data: { datasets: figure.series.labels.map((label, series) => legendEntry(label, series, hasLines(figure))) },
    options: {
      scales: { x: { display: false }, y: { display: false } },
      plugins: {
        title: { display: true, text: figure.title, padding: { top: 12, bottom: 4 } },
        subtitle: { display: true, text: figure.subtitle, color: '#555555' },
        legend: {
          display: legend,
          title: { display: true, text: figure.series.title, padding: { top: 6 } },
          labels: { usePointStyle: true, boxHeight: 8, padding: 12 },
        },
      },
    },
  })
  return renderPicture([
    { left: 0, top: 0, width, height: headHeight, config: head as Part['config'] },
    ...parts,
    footnotes(lines, bottom, width),
  ])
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

/** Chart.js would cut off the rows that do not fit, so this errs on the tall side. */
function legendHeight({ series }: Figure): number {
  const widest = Math.max(...series.labels.map(({ length }) => 36 + 7 * length))
  return 20 + 24 * Math.ceil(series.labels.length / Math.max(1, Math.floor(LEAST_WIDTH / widest)))
}

function legendEntry(label: string, series: number, lines: boolean): object {
  const { colour, marker, rotation } = styleOf(series % seriesStyles.length)
  const shape = lines ? { pointStyle: marker, pointRotation: rotation } : { pointStyle: 'rect' }
  return { label, data: [], backgroundColor: colour, borderColor: colour, ...shape }
}

function footnotes(text: readonly string[], top: number, width: number): Part {
  const font = { family: FONT, size: 11, lineHeight: `${LINE_HEIGHT}px` }
  const config = (): object => ({
    type: 'line',
    data: { datasets: [] },
    options: {
      layout: { padding: { left: 14 } },
      scales: { x: { display: false }, y: { display: false } },
      plugins: { title: { display: true, text, font, color: INK, align: 'start', padding: 4 } },
    },
  })
  return { left: 0, top, width, height: text.length * LINE_HEIGHT + 16, config: config as Part['config'] }
}
