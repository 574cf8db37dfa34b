import type { LegendOptions, Scale } from 'chart.js'
import type { ReactNode } from 'react'
import { clock } from './format.ts'
import { Card } from './layout.tsx'
import { LiveChart, type Series } from './live-chart.tsx'

const MOST_IN_LEGEND = 12
const TICK_SECONDS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600]

interface Props {
  title: string
  hint: string
  /** x is in seconds since the start, and a null y leaves a gap. A dashed series shares the legend of the one before. */
  series: Series[]
  format(value: number): string
  /** For an x that counts from another moment. */
  formatTime?(ms: number): string
}

export function TimeChart({ title, hint, series, format, formatTime = clock }: Props): ReactNode {
  const isDashed = (index = 0): boolean => series[index]?.borderDash !== undefined
  const toggle: LegendOptions<'line'>['onClick'] = (_, { datasetIndex = 0, hidden = false }, { chart }) => {
    chart.setDatasetVisibility(datasetIndex, hidden)
    if (isDashed(datasetIndex + 1)) chart.setDatasetVisibility(datasetIndex + 1, hidden)
    chart.update()
  }
  return (
    <Card title={title} hint={hint}>
      <LiveChart
        label={`${title} over time`}
        height={200}
        series={series.map((each) => ({ borderWidth: 2, clip: 4, pointRadius: dotsOf(each.data), ...each }))}
        options={{
          interaction: { mode: 'nearest', intersect: false },
          scales: {
            x: {
              type: 'linear',
              bounds: 'data',
              grid: { display: false },
              afterBuildTicks: tickLikeAClock,
              ticks: { maxRotation: 0, callback: (at) => formatTime(Number(at) * 1000) },
            },
            y: { beginAtZero: true, ticks: { maxTicksLimit: 5, callback: (value) => format(Number(value)) } },
          },
          plugins: {
            legend: {
              display: series.filter((_, index) => !isDashed(index)).length <= MOST_IN_LEGEND,
              position: 'bottom',
              onClick: toggle,
              labels: { boxWidth: 16, boxHeight: 1, filter: ({ datasetIndex }) => !isDashed(datasetIndex) },
            },
            tooltip: {
              callbacks: {
                title: ([item]) => formatTime((item?.parsed.x ?? 0) * 1000),
                label: ({ dataset, parsed }) => `${dataset.label}: ${format(parsed.y ?? 0)}`,
              },
            },
          },
        }}
      />
    </Card>
  )
}

/** A value between two gaps has no line to show it, so it gets a dot. */
function dotsOf(data: Series['data']): number[] {
  const isGap = (index: number): boolean => (data[index]?.y ?? null) === null
  return data.map((_, index) => (isGap(index - 1) && isGap(index + 1) ? 2.5 : 0))
}

function tickLikeAClock(axis: Scale): void {
  const least = (axis.max - axis.min) / 5
  const step = TICK_SECONDS.find((seconds) => seconds >= least) ?? 3600 * Math.ceil(least / 3600)
  axis.ticks = []
  for (let value = Math.ceil(axis.min / step) * step; value <= axis.max; value += step) axis.ticks.push({ value })
}
