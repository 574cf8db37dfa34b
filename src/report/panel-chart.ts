import type { ChartDataset, ChartType, Scale } from 'chart.js'
import { metrics } from '../analysis/metric.ts'
import { BOLD_FONT, INK, type Part } from './canvas.ts'
import { cellMarks } from './cell-marks.ts'
import { type Cell, type Figure, isNumeric, type Panel } from './figure.ts'
import { type TimeScale, xPlacing } from './scales.ts'
import { styleOf } from './series-styles.ts'

type Config = ReturnType<Part['config']>
type Dataset = ChartDataset<ChartType, unknown[]>
type Row = readonly (Cell | undefined)[]

/** Room beside the first and last value, as a share of the axis. */
const X_MARGIN = 0.07
const DODGE = 0.012
const DOTTED = { borderDash: [2, 3], borderWidth: 1.5, pointRadius: 0 }

export function hasLines({ x }: Figure): boolean {
  return isNumeric(x) && x.values.length > 1
}

/** Lines along a number, or grouped bars along a category. */
export function panelChart(figure: Figure, panel: Panel, scale: TimeScale): Config {
  const lines = hasLines(figure)
  const { datasets, xScale } = lines ? lineParts(figure, panel, scale) : barParts(figure, panel, scale)
  const y = {
    type: scale.logarithmic ? 'logarithmic' : 'linear',
    min: scale.min,
    max: scale.max,
    title: { display: true, text: scale.title },
    grid: { color: '#e6e6e6' },
    afterBuildTicks: ticksAt(scale.ticks),
    ticks: { callback: (value: number) => value.toLocaleString('en-US', { maximumSignificantDigits: 6 }) },
  }
  const title = {
    display: panel.title !== '',
    text: panel.title.split(/(?<=.{24}), /),
    font: { family: BOLD_FONT, size: 12 },
  }
  return {
    type: lines ? 'lineWithErrorBars' : 'barWithErrorBars',
    data: { labels: lines ? [] : figure.x.values.map(({ label }) => label), datasets },
    options: {
      layout: { padding: { left: 6, right: 14, top: 6, bottom: 4 } },
      scales: { x: { ...xScale, grid: { drawOnChartArea: false } }, y },
      plugins: { legend: { display: false }, title },
    },
    plugins: [cellMarks(panel, scale, figure.metric === metrics.processing)],
  } as Config
}

function lineParts({ x }: Figure, { cells }: Panel, scale: TimeScale): { datasets: Dataset[]; xScale: object } {
  const { place, logarithmic } = xPlacing(x)
  const places = x.values.map(({ value }) => place(Number(value)))
  // Series that agree would hide each other's error bars.
  const dodged = (series: number): number[] => places.map((at) => at + DODGE * (series - (cells.length - 1) / 2))
  const measured = cells.map((row, series) => {
    const { colour, marker, rotation } = styleOf(series)
    return {
      data: row.map((cell, index) => ({ x: dodged(series)[index], ...heightsOf(cell, scale) })),
      borderColor: colour,
      borderWidth: 1.75,
      borderDash: row.some((cell) => cell?.standsIn) ? [7, 4] : [],
      backgroundColor: fillsOf(row, colour),
      pointStyle: marker,
      rotation,
      radius: 4,
      ...errorBars(colour),
    }
  })
  const ceilings = (x.key === 'rate' ? cells : []).flatMap((row, series) =>
    [...new Set(row.flatMap((cell) => cell?.result.plan?.ceilingRate ?? []))].map((rate) => ({
      type: 'line',
      data: [scale.min, scale.max].map((y) => ({ x: place(rate), y })),
      borderColor: styleOf(series).colour,
      ...DOTTED,
    })),
  )
  const xScale = {
    type: 'linear',
    min: -X_MARGIN,
    max: 1 + X_MARGIN,
    title: { display: true, text: logarithmic ? `${x.title}, log scale` : x.title },
    afterBuildTicks: ticksAt(places),
    ticks: { autoSkip: places.length > 12, callback: (at: number) => x.values[places.indexOf(at)]?.label },
  }
  return { datasets: [...measured, ...ceilings] as Dataset[], xScale }
}

function barParts({ x }: Figure, { cells }: Panel, scale: TimeScale): { datasets: Dataset[]; xScale: object } {
  const datasets = cells.map((row, series) => ({
    data: row.map((cell) => heightsOf(cell, scale)),
    backgroundColor: fillsOf(row, styleOf(series).colour),
    borderColor: styleOf(series).colour,
    borderWidth: 1.5,
    maxBarThickness: 64,
    ...errorBars(INK),
  }))
  return { datasets, xScale: { title: { display: true, text: x.title }, ticks: { autoSkip: false } } }
}

function heightsOf(cell: Cell | undefined, { unitMs, min }: TimeScale): { y: number; yMin?: number; yMax?: number } {
  const { value = Number.NaN, interval } = cell?.result.score ?? {}
  if (!interval) return { y: value / unitMs }
  // Zero has no place on a logarithmic scale, and this is far enough below the frame.
  return { y: value / unitMs, yMin: Math.max(interval.low / unitMs, min / 2), yMax: interval.high / unitMs }
}

const fillsOf = (row: Row, colour: string): string[] => row.map((cell) => (cell?.standsIn ? 'white' : colour))

export function errorBars(colour: string): object {
  return {
    errorBarColor: colour,
    errorBarWhiskerColor: colour,
    errorBarLineWidth: 1.25,
    errorBarWhiskerLineWidth: 1.25,
    errorBarWhiskerRatio: 0,
    errorBarWhiskerSize: 8,
  }
}

function ticksAt(values: readonly number[]): (axis: Scale) => void {
  return (axis) => {
    axis.ticks = values.map((value) => ({ value }))
  }
}
