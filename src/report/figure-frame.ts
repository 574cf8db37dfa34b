import { FONT, INK, type Part } from './canvas.ts'
import { seriesStyles, styleOf } from './series-styles.ts'

const LINE_HEIGHT = 17

/** It is left out if it has no labels. */
export interface Legend {
  title: string
  labels: readonly string[]
}

/** Chart.js would cut off the rows that do not fit, so this errs on the tall side. */
export function headerHeight({ title, labels }: Legend, width: number): number {
  if (labels.length === 0) return 54
  const widest = Math.max(...labels.map(({ length }) => 36 + 7 * length))
  return (title ? 74 : 60) + 24 * Math.ceil(labels.length / Math.max(1, Math.floor(width / widest)))
}

export function header(
  { title, subtitle, lines }: { title: string; subtitle: string; lines: boolean },
  legend: Legend,
  width: number,
  height: number = headerHeight(legend, width),
): Part {
  const config = (): object => ({
    type: 'line',
    data: { datasets: legend.labels.map((label, series) => legendEntry(label, series, lines)) },
    options: {
      scales: { x: { display: false }, y: { display: false } },
      plugins: {
        title: { display: true, text: title, padding: { top: 12, bottom: 4 } },
        subtitle: { display: true, text: subtitle, color: '#555555' },
        legend: {
          display: legend.labels.length > 0,
          title: { display: legend.title !== '', text: legend.title, padding: { top: 6 } },
          labels: { usePointStyle: true, boxHeight: 8, padding: 12 },
        },
      },
    },
  })
  return { left: 0, top: 0, width, height, config: config as Part['config'] }
}

function legendEntry(label: string, series: number, lines: boolean): object {
  const { colour, marker, rotation } = styleOf(series % seriesStyles.length)
  const shape = lines ? { pointStyle: marker, pointRotation: rotation } : { pointStyle: 'rect' }
  return { label, data: [], backgroundColor: colour, borderColor: colour, ...shape }
}

export function footnotes(text: readonly string[], top: number, width: number): Part {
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
