import type { Chart, Plugin } from 'chart.js'
import { FONT, INK } from './canvas.ts'
import { plainText } from './plain-text.ts'
import type { Guide, PlotPanel } from './plot.ts'
import { styleOf } from './series-styles.ts'

const TEXT_HEIGHT = 13

/** Draws a panel's guides under its data, and its labels over them. A label with no free place is left out. */
export function annotations({ traces, guides = [] }: PlotPanel): Plugin {
  return {
    id: 'annotations',
    beforeDatasetsDraw(chart) {
      for (const guide of guides) drawGuide(chart, guide)
    },
    afterDatasetsDraw(chart) {
      const { ctx, chartArea } = chart
      const taken: { left: number; right: number; y: number }[] = []
      const write = (label: string, x: number, y: number): void => {
        const text = plainText(label)
        const { width } = ctx.measureText(text)
        const places = [-1, 1, -2, 2, 3, 4].flatMap((line) =>
          [x + 6, x - 6 - width].map((left) => ({ left, right: left + width, y: y + line * TEXT_HEIGHT * 0.7 })),
        )
        const place = places.find(
          ({ left, right, y }) =>
            left >= chartArea.left &&
            right <= chartArea.right + 12 &&
            y > chartArea.top &&
            y < chartArea.bottom - 4 &&
            taken.every((other) => right < other.left || left > other.right || Math.abs(y - other.y) >= TEXT_HEIGHT),
        )
        if (!place || text === '') return
        taken.push(place)
        ctx.fillText(text, place.left, place.y)
      }
      ctx.save()
      Object.assign(ctx, { font: `11px "${FONT}"`, fillStyle: INK, textBaseline: 'middle' })
      const labelled = traces.flatMap(({ dots }) =>
        dots.flatMap(({ x, y, label }) =>
          label && y !== null ? { label, x: pixel(chart, 'x', x), y: pixel(chart, 'y', y) } : [],
        ),
      )
      taken.push(...labelled.map(({ x, y }) => ({ left: x - 4, right: x + 4, y })))
      for (const { axis, at, label } of guides) {
        if (axis === 'x') write(label, pixel(chart, 'x', at), chartArea.top)
        else write(label, chartArea.left, pixel(chart, 'y', at))
      }
      for (const { label, x, y } of labelled) write(label, x, y)
      ctx.restore()
    },
  }
}

const pixel = ({ scales }: Chart, axis: 'x' | 'y', value: number): number => scales[axis]?.getPixelForValue(value) ?? 0

function drawGuide(chart: Chart, { axis, at, to, series }: Guide): void {
  const { ctx, chartArea } = chart
  const from = pixel(chart, axis, at)
  const colour = series === undefined ? INK : styleOf(series).colour
  ctx.save()
  ctx.fillStyle = colour
  if (to !== undefined) {
    ctx.globalAlpha = 0.15
    ctx.fillRect(from, chartArea.top, Math.min(chartArea.right, pixel(chart, 'x', to)) - from, chartArea.height)
  } else if (axis === 'x') {
    for (let y = chartArea.top; y < chartArea.bottom - 4; y += 8) ctx.fillRect(from - 0.5, y, 1, 4)
  } else {
    for (let x = chartArea.left; x < chartArea.right - 4; x += 8) ctx.fillRect(x, from - 0.5, 4, 1)
  }
  ctx.restore()
}
