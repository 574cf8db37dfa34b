import {
  CategoryScale,
  Chart,
  type ChartDataset,
  type ChartOptions,
  Legend,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
} from 'chart.js'
import { type ReactNode, useEffect, useRef } from 'react'
import { SANS } from '../shell/theme.ts'

Chart.register(CategoryScale, LinearScale, LineController, LineElement, PointElement, Legend, Tooltip)
// These greys read on a light page and on a dark one. Animation would take processor time from what is measured.
Object.assign(Chart.defaults, { color: '#7b848e', borderColor: '#8883', animation: false, maintainAspectRatio: false })
Chart.defaults.font.family = SANS

/** Okabe and Ito's, as in the reports. */
const colours = ['#0072b2', '#e69f00', '#009e73', '#cc79a7', '#56b4e9', '#d55e00', '#777777']

export function coloured(series: number): { borderColor: string; backgroundColor: string } {
  const colour = colours[series % colours.length] as string
  return { borderColor: colour, backgroundColor: colour }
}

export type Series = ChartDataset<'line', { x: number; y: number | string | null }[]>

interface Props {
  label: string
  height: number
  series: Series[]
  options: ChartOptions<'line'>
}

export function LiveChart({ label, height, series, options }: Props): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null)
  const chart = useRef<Chart<'line', Series['data']>>(null)
  useEffect(() => {
    chart.current ??= new Chart(canvas.current as HTMLCanvasElement, { type: 'line', data: { datasets: [] }, options })
    const { data } = chart.current
    // A series that the user has hidden stays hidden only while it is the same object.
    data.datasets = series.map((next) =>
      Object.assign(data.datasets.find((old) => old.label === next.label) ?? {}, next),
    )
    chart.current.options = options
    chart.current.update()
  }, [series, options])
  useEffect(() => () => chart.current?.destroy(), [])
  return (
    <div style={{ position: 'relative', height }}>
      <canvas ref={canvas} role="img" aria-label={label} />
    </div>
  )
}
