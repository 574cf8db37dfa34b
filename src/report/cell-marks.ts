import type { BarElement, Chart, Plugin } from 'chart.js'
import type { PointResult } from '../analysis/point-result.ts'
import { FONT, INK } from './canvas.ts'
import type { Panel } from './figure.ts'
import type { TimeScale } from './scales.ts'
import { styleOf } from './series-styles.ts'

export interface Mark {
  symbol: string
  meaning: string
  fits(result: PointResult): boolean
}

export const marks: readonly Mark[] = [
  { symbol: '✕', meaning: 'had a bad trial, so it cannot win', fits: ({ bad }) => bad.length > 0 },
  {
    symbol: '‡',
    meaning: 'left rows in a dead-letter topic, so it cannot win',
    fits: ({ sound }) => sound.some(({ status }) => status === 'partial'),
  },
  { symbol: '∅', meaning: 'skipped, since it cannot work', fits: ({ plan }) => Boolean(plan?.skipped) },
  {
    symbol: '†',
    meaning: 'offered more than its commit ceiling',
    fits: ({ plan, point }) => (point.settings.rate ?? 0) > (plan?.ceilingRate ?? Number.POSITIVE_INFINITY),
  },
  {
    symbol: '*',
    meaning: 'limited by the source or the observer',
    fits: ({ warnings, score }) => score?.isFloor || warnings.some((warning) => warning.startsWith('limited-by')),
  },
]

export function symbolsOf(result: PointResult): string {
  return marks.map(({ fits, symbol }) => (fits(result) ? symbol : '')).join('')
}

/** Writes each cell's symbols by its figure, or on the axis if it has none. It also marks the commit floors. */
export function cellMarks({ cells }: Panel, scale: TimeScale, withFloors: boolean): Plugin {
  return {
    id: 'cell-marks',
    afterDatasetsDraw(chart) {
      const { ctx, chartArea, scales } = chart
      const yOf = (ms: number): number => scales.y?.getPixelForValue(ms / scale.unitMs) ?? 0
      ctx.save()
      ctx.font = `13px "${FONT}"`
      ctx.textAlign = 'center'
      for (const [series, row] of cells.entries()) {
        for (const [index, cell] of row.entries()) {
          if (!cell) continue
          const { score, plan } = cell.result
          const { x, width } = chart.getDatasetMeta(series).data[index] as BarElement & { width?: number }
          const lift = width === undefined ? 12 * series : 0
          ctx.fillStyle = score ? INK : styleOf(series).colour
          if (score) ctx.fillText(symbolsOf(cell.result), x + 10, yOf(score.value) - 5)
          else ctx.fillText(symbolsOf(cell.result), x, chartArea.bottom - 5 - lift)
          if (withFloors && plan?.commitFloorMs) dottedLine(ctx, x, yOf(plan.commitFloorMs), width)
        }
      }
      ctx.restore()
    },
  }
}

/** Across a bar it is black on white, so that it shows on any colour. */
function dottedLine(context: Chart['ctx'], centre: number, y: number, barWidth: number | undefined): void {
  const half = (barWidth ?? 14) / 2
  context.fillStyle = 'white'
  if (barWidth) context.fillRect(centre - half, y - 1, barWidth, 2)
  context.fillStyle = INK
  for (let x = centre - half; x + 2 <= centre + half; x += 4) context.fillRect(x, y - 0.75, 2, 1.5)
}
