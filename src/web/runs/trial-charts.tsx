import { memo, type ReactNode } from 'react'
import type { TrialSample } from '../../coordinator/protocol.ts'
import { count, duration } from '../parts/format.ts'
import { Card } from '../parts/layout.tsx'
import { coloured, LiveChart } from '../parts/live-chart.tsx'

const MOST_POINTS = 40

interface Measure {
  title: string
  format(value: number): string
  /** By the name of a series: a trial's value in it, if it has one. */
  series: Record<string, (trial: TrialSample) => number | null>
}

const measures: Measure[] = [
  { title: 'Processing time', format: duration, series: { trial: ({ processingMs }) => processingMs } },
  // The probes of a search run at different rates, so their latencies do not belong on one row.
  { title: 'Latency, p99', format: duration, series: { trial: ({ probe, p99Ms }) => (probe ? null : p99Ms) } },
  { title: 'Recovery time', format: duration, series: { trial: ({ recoveryMs }) => recoveryMs } },
  {
    title: 'Probed rates, in samples a second',
    format: count,
    series: {
      sustained: ({ probe }) => (probe?.sustained ? probe.rate : null),
      'not sustained': ({ probe }) => (probe && !probe.sustained ? probe.rate : null),
    },
  },
]

/** A row for each point and a dot for each trial. Means and intervals are left to the report. */
export const TrialCharts = memo(
  ({ trials }: { trials: readonly TrialSample[] }): ReactNode =>
    measures.map((measure) => <DotChart key={measure.title} trials={trials} {...measure} />),
)

function DotChart({ trials, title, format, series }: Measure & { trials: readonly TrialSample[] }): ReactNode {
  const measured = trials.filter((trial) => Object.values(series).some((of) => of(trial) !== null))
  // Rows are told apart by number, since points of two sweeps may read the same.
  const labels = new Map(measured.toSorted((a, b) => a.point - b.point).map(({ point, label }) => [`#${point}`, label]))
  const rows = [...labels.keys()].slice(0, MOST_POINTS)
  if (rows.length === 0) return null
  const datasets = Object.entries(series).map(([label, of], index) => ({
    label,
    showLine: false,
    pointRadius: 5,
    pointStyle: index === 0 ? 'circle' : 'crossRot',
    ...coloured(index),
    backgroundColor: `${coloured(index).borderColor}66`,
    data: measured.flatMap((trial) => {
      const [x, y] = [of(trial), `#${trial.point}`]
      return x !== null && rows.includes(y) ? [{ x, y }] : []
    }),
  }))
  const labelOf = (row: number): string => labels.get(rows[row] ?? '') ?? ''
  const scope = labels.size > MOST_POINTS ? `, for the first ${MOST_POINTS} points` : ''
  return (
    <Card title={title} hint={`a dot for each trial${scope}`}>
      <LiveChart
        label={`${title}, by point`}
        height={rows.length * 36 + datasets.length * 36}
        series={datasets}
        options={{
          indexAxis: 'y',
          scales: {
            x: {
              type: 'linear',
              beginAtZero: true,
              grace: '5%',
              ticks: { maxTicksLimit: 8, callback: (value) => format(Number(value)) },
            },
            y: {
              type: 'category',
              labels: rows,
              offset: true,
              ticks: {
                autoSkip: false,
                callback(_, row): string | string[] {
                  return this.chart.width < 600 ? labelOf(row).split(', ') : labelOf(row)
                },
              },
            },
          },
          plugins: {
            legend: { display: datasets.length > 1, position: 'bottom', labels: { usePointStyle: true } },
            tooltip: {
              callbacks: {
                title: ([item]) => labelOf(item?.parsed.y ?? 0),
                label: ({ parsed }) => format(parsed.x ?? 0),
              },
            },
          },
        }}
      />
    </Card>
  )
}
