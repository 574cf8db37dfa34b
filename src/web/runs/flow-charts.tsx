import { memo, type ReactNode } from 'react'
import type { StepSample } from '../../coordinator/protocol.ts'
import { count, duration } from '../parts/format.ts'
import { Columns } from '../parts/layout.tsx'
import { coloured, type Series } from '../parts/live-chart.tsx'
import { TimeChart } from '../parts/time-chart.tsx'

type Measure = Exclude<keyof StepSample, 'node'>

interface Props {
  /** A name on each line. Unlike a list, a string stays equal to itself, so only a new sample redraws the charts. */
  steps: string
  samples: readonly StepSample[]
  startedAtMs: number
}

export const FlowCharts = memo(({ steps, samples, startedAtMs }: Props): ReactNode => {
  const seriesOf = (solid: Measure, dashed?: [Measure, name: string]): Series[] =>
    steps.split('\n').flatMap((step, index) => {
      const own = samples.filter(({ node }) => node === step)
      const line = (label: string, measure: Measure): Series => ({
        label,
        data: own.map((sample) => ({ x: (sample.atMs - startedAtMs) / 1000, y: sample[measure] })),
        ...coloured(index),
      })
      if (!dashed) return line(step, solid)
      return [line(step, solid), { ...line(`${step}, ${dashed[1]}`, dashed[0]), borderDash: [4, 3], borderWidth: 1.5 }]
    })
  const rates = seriesOf('outPerSecond', ['inPerSecond', 'in'])
  return (
    <Columns least={300}>
      <TimeChart title="Rate" hint="out a second, and in (dashed)" format={count} series={rates} />
      <TimeChart
        title="Latency"
        hint="p50, and p99 (dashed)"
        format={duration}
        series={seriesOf('p50Ms', ['p99Ms', 'p99'])}
      />
      <TimeChart title="Lag" hint="records waiting in Kafka" format={count} series={seriesOf('lag')} />
    </Columns>
  )
})
