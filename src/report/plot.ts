import type { Estimate } from '../analysis/estimate.ts'

export interface Dot {
  x: number
  /** Null breaks a line. */
  y: number | null
  interval?: Estimate['interval']
  label?: string
  hollow?: boolean
}

export interface Trace {
  /** Its place in the plot's legend. */
  series: number
  dots: Dot[]
  look: 'line' | 'dots' | 'both'
  small?: boolean
}

export interface PlotAxis {
  title: string
  logarithmic?: boolean
  /** It need not start from zero. */
  fitted?: boolean
  max?: number
}

/** A dashed line across a panel, or with `to` a band. */
export interface Guide {
  axis: 'x' | 'y'
  at: number
  to?: number
  label: string
  series?: number
}

export interface PlotPanel {
  title?: string
  x: PlotAxis
  y: PlotAxis
  traces: Trace[]
  guides?: Guide[]
}

/** Measured against measured, where a `Figure` sets a measure against a setting. */
export interface Plot {
  name: string
  title: string
  subtitle: string
  legend: string[]
  panels: PlotPanel[]
  notes: string[]
}
