import { memo, type ReactNode } from 'react'
import type { Point, SeriesView } from '../../monitor/board.ts'
import { count } from '../parts/format.ts'
import { coloured, type Series } from '../parts/live-chart.tsx'
import { TimeChart } from '../parts/time-chart.tsx'
import { SHOWN_SECONDS } from './board-view.ts'
import { amount, isLog, moment, timeOfDay, titleOf } from './wording.ts'

const RED = { borderColor: '#d32f2f', backgroundColor: '#d32f2f' }

interface Props {
  series: SeriesView
  /** The host's latest second. A log has been silent until then. */
  until?: number | undefined
}

export const SeriesChart = memo(({ series, until = 0 }: Props): ReactNode => {
  const { metric, unit, latest } = series
  const ownLast = series.points.at(-1)?.second ?? 0
  const last = until > ownLast && until < ownLast + SHOWN_SECONDS ? until : ownLast
  const points = series.points.filter(({ second }) => second > last - SHOWN_SECONDS)
  const line = (label: string, from: readonly Point[], valueAt: (point: Point) => number): Series => ({
    label,
    // One radius for all: Chart.js would work out the options of each point that had its own.
    pointRadius: from.length === 1 ? 2 : 0,
    data: from.map((point) => ({ x: point.second, y: valueAt(point) })),
  })
  const anomalous = points.filter(({ isAnomaly }) => isAnomaly)
  const dots = { ...RED, showLine: false, pointRadius: 3, order: -1 }
  const shared = { title: titleOf(metric), formatTime: timeOfDay }
  if (isLog(series)) {
    const seconds = withSilence(points, last)
    const failed = amount(100 * latest.mean, '%')
    return (
      <TimeChart
        {...shared}
        hint={`${count(latest.samples)} in the window to ${moment(latest.timeMs)}, ${failed} failed`}
        format={count}
        series={[
          { ...line('lines a second', seconds, ({ events }) => events), ...coloured(0) },
          { ...line('failures', seconds, ({ sum }) => sum), ...coloured(1) },
          { ...line('anomaly', anomalous, ({ sum }) => sum), ...dots },
        ]}
      />
    )
  }
  const format = (value: number): string => amount(value, unit)
  return (
    <TimeChart
      {...shared}
      hint={`${format(latest.value)}, mean ${format(latest.mean)}, sd ${format(latest.sd)}`}
      format={format}
      series={[
        { ...withBreaks(line('value', points, ({ peak }) => peak)), ...coloured(0) },
        { ...withBreaks(line('window mean', points, ({ mean }) => mean)), ...coloured(6), borderWidth: 1 },
        { ...line('anomaly', anomalous, ({ peak }) => peak), ...dots },
      ]}
    />
  )
})

/** A second in which a log had no line counts as 0. A line straight across it would show traffic that never was. */
function withSilence(points: readonly Point[], last: number): Point[] {
  const bySecond = new Map(points.map((point) => [point.second, point]))
  const first = (points[0]?.second ?? last) - 1
  const silent = { seq: 0, events: 0, sum: 0, peak: 0, mean: 0, isAnomaly: false }
  return Array.from(
    { length: last - first + 1 },
    (_, at) => bySecond.get(first + at) ?? { ...silent, second: first + at },
  )
}

/** Leaves a gap where an agent was away. */
function withBreaks(series: Series): Series {
  const steps = series.data.slice(1).map(({ x }, at) => x - (series.data[at]?.x ?? x))
  return { ...series, spanGaps: 5 * Math.min(SHOWN_SECONDS, ...steps) }
}
