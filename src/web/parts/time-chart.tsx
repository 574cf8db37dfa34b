import type { ReactNode } from 'react'
import { clock } from './format.ts'
import { Card } from './layout.tsx'
import { LiveChart, type Series } from './live-chart.tsx'

const MOST_IN_LEGEND = 12

interface Props {
  title: string
  hint: string
  /** x is in seconds since the start. A null y leaves a gap. */
  series: Series[]
  format(value: number): string
}

export function TimeChart({ title, hint, series, format }: Props): ReactNode {
  return (
    <Card title={title} hint={hint}>
      <LiveChart
        label={`${title} over time`}
        height={210}
        series={series}
        options={{
          elements: {
            line: { borderWidth: 2 },
            // A value between two gaps has no line to show it.
            point: {
              radius: ({ dataset: { data }, dataIndex }) => (isAlone(data as Series['data'], dataIndex) ? 2 : 0),
            },
          },
          interaction: { mode: 'nearest', intersect: false },
          scales: {
            x: {
              type: 'linear',
              bounds: 'data',
              grid: { display: false },
              ticks: {
                maxTicksLimit: 6,
                precision: 0,
                includeBounds: false,
                callback: (at) => clock(Number(at) * 1000),
              },
            },
            y: { beginAtZero: true, ticks: { maxTicksLimit: 5, callback: (value) => format(Number(value)) } },
          },
          plugins: {
            legend: {
              display: series.length <= MOST_IN_LEGEND,
              position: 'bottom',
              labels: { usePointStyle: false, boxWidth: 18, boxHeight: 0 },
            },
            tooltip: {
              callbacks: {
                title: ([item]) => clock((item?.parsed.x ?? 0) * 1000),
                label: ({ dataset, parsed }) => `${dataset.label}: ${format(parsed.y ?? 0)}`,
              },
            },
          },
        }}
      />
    </Card>
  )
}

function isAlone(data: Series['data'], index: number): boolean {
  return [data[index - 1], data[index + 1]].every((point) => (point?.y ?? null) === null)
}
