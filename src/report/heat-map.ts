import type { Plugin } from 'chart.js'
import type { MatrixElement } from 'chartjs-chart-matrix'
import { FONT, INK, type Part } from './canvas.ts'
import { symbolsOf } from './cell-marks.ts'
import type { Cell, Figure } from './figure.ts'

const CELL = { width: 74, height: 22 }
const LETTER_WIDTH = 6.8
/** From light to dark in one hue, so that the order survives colour blindness and grey print. */
const LIGHTNESS = { fastest: 97, slowest: 24 }

/** For more points than panels can hold. Each cell carries its figure, so the shades need no key. */
export function heatMap({ x, series, panels, results }: Figure, top: number): Part {
  // Lines of few cells are joined, so that a wide sweep does not give a tall, thin picture.
  const joined = panels.length * series.labels.length > 40
  const seriesName = (label: string): string => (label ? `${series.title.toLowerCase()} ${label}` : '')
  const rows = panels.flatMap(({ title, cells }) =>
    joined
      ? [{ label: title, cells: cells.flat() }]
      : cells.map((row, index) => ({
          label: [title, seriesName(series.labels[index] ?? '')].filter(Boolean).join(', '),
          cells: row,
        })),
  )
  const columns = (joined ? series.labels : ['']).flatMap((name) =>
    x.values.map(({ label }) => (name ? [label, name] : [label])),
  )
  const data = rows.flatMap(({ cells }, y) => cells.flatMap((cell, column) => (cell ? { x: column, y, cell } : [])))
  const logs = results.flatMap(({ score }) => (score ? Math.log1p(score.value) : []))
  const [least, most] = [Math.min(...logs), Math.max(...logs)]
  const lightnessOf = ({ result: { score } }: Cell): number => {
    if (!score) return 100
    const share = (Math.log1p(score.value) - least) / (most - least || 1)
    return LIGHTNESS.fastest + share * (LIGHTNESS.slowest - LIGHTNESS.fastest)
  }
  const figures: Plugin = {
    id: 'figures',
    afterDatasetsDraw(chart) {
      const { ctx } = chart
      Object.assign(ctx, { font: `11px "${FONT}"`, textAlign: 'center', textBaseline: 'middle' })
      for (const [index, { cell }] of data.entries()) {
        const centre = (chart.getDatasetMeta(0).data[index] as MatrixElement).getCenterPoint()
        ctx.fillStyle = lightnessOf(cell) < 52 ? 'white' : INK
        ctx.fillText(textOf(cell), centre.x, centre.y)
      }
    },
  }
  const axis = (labels: readonly (string | string[])[], text: string): object => ({
    type: 'linear',
    min: -0.5,
    max: labels.length - 0.5,
    offset: false,
    grid: { display: false },
    title: { display: text !== '', text },
    afterBuildTicks: (scale: { ticks: object[] }) => {
      scale.ticks = labels.map((_, value) => ({ value }))
    },
    ticks: { autoSkip: false, maxRotation: 0, callback: (index: number) => labels[index] },
  })
  const labelWidth = LETTER_WIDTH * Math.max(...rows.map(({ label }) => label.length))
  const tableWidth = columns.length * CELL.width
  const columnTitle = joined && series.title ? `${x.title} and ${series.title.toLowerCase()}` : x.title
  const config = (): object => ({
    type: 'matrix',
    data: {
      datasets: [
        {
          data: data.map(({ x, y }) => ({ x, y })),
          backgroundColor: data.map(({ cell }) => `hsl(205, 70%, ${Math.round(lightnessOf(cell))}%)`),
          width: CELL.width - 2,
          height: CELL.height - 2,
        },
      ],
    },
    options: {
      layout: { autoPadding: false, padding: { right: 12 } },
      plugins: { legend: { display: false } },
      scales: {
        x: {
          ...axis(columns, columnTitle),
          position: 'top',
          afterFit: (scale: { height: number }) => Object.assign(scale, { height: 66 }),
        },
        y: {
          ...axis(
            rows.map(({ label }) => label),
            '',
          ),
          afterFit: (scale: { width: number }) => Object.assign(scale, { width: labelWidth + 24 }),
        },
      },
    },
    plugins: [figures],
  })
  const size = { width: Math.ceil(labelWidth + tableWidth + 36), height: rows.length * CELL.height + 72 }
  return { left: 0, top, ...size, config: config as Part['config'] }
}

function textOf({ result, standsIn }: Cell): string {
  const figure = result.score ? result.metric.format(result.score.value) : ''
  return `${standsIn && figure ? `(${figure})` : figure} ${symbolsOf(result)}`.trim()
}
