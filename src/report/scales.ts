import { metrics } from '../analysis/metric.ts'
import type { Axis } from '../model/scenario.ts'
import type { Figure } from './figure.ts'

/** The vertical scale, which all of a figure's panels share. */
export interface TimeScale {
  title: string
  unitMs: number
  logarithmic: boolean
  /** In its own unit. */
  min: number
  max: number
  ticks: number[]
  /** Whether an error bar runs past an end. */
  cutsBars: boolean
}

/** Between neighbouring values, as a share of the x axis. */
const ROOMY_GAP = 0.15
const LOG_FROM_RATIO = 30
/** Two trials give an interval many times their mean, which would flatten everything else. */
const MOST_HEADROOM = 2

/** A bar's length must start from zero, so only lines may have a logarithmic scale. */
export function timeScale({ results, metric }: Figure, lines: boolean): TimeScale {
  const scores = results.flatMap(({ score }) => score ?? [])
  const floors = metric !== metrics.processing ? [] : results.flatMap(({ plan }) => plan?.commitFloorMs || [])
  const values = [...scores.map(({ value }) => value), ...floors]
  const [least, most] = [Math.min(...values), Math.max(...values)]
  const intervals = scores.flatMap(({ interval }) => interval ?? [])
  const top = Math.min(MOST_HEADROOM * most, Math.max(most, ...intervals.map(({ high }) => high)))
  const bottom = Math.max(least / MOST_HEADROOM, Math.min(least, ...intervals.map(({ low }) => low)))
  const logarithmic = lines && least > 0 && most / least > LOG_FROM_RATIO
  const unitMs = metric.isTime && most >= 2000 ? 1000 : 1
  const ticks = logarithmic ? logTicks(bottom / unitMs, top / unitMs) : linearTicks((1.04 * top) / unitMs)
  const [min = 0, max = 1] = [ticks[0], ticks.at(-1)]
  const unit = `${metric.isTime ? (unitMs === 1 ? 'ms' : 's') : 'samples/s'}${logarithmic ? ', log scale' : ''}`
  return {
    title: `${metric.title} (${unit})`,
    unitMs,
    logarithmic,
    min,
    max,
    ticks,
    cutsBars: intervals.some(({ low, high }) => low < min * unitMs || high > max * unitMs),
  }
}

function linearTicks(top: number): number[] {
  const decade = 10 ** Math.floor(Math.log10(top || 1) - 1)
  const step = decade * ([2, 5, 10].find((multiple) => top / (decade * multiple) <= 7) ?? 20)
  return Array.from({ length: Math.ceil(top / step) + 1 }, (_, index) => index * step)
}

function logTicks(bottom: number, top: number): number[] {
  const first = Math.floor(Math.log10(bottom))
  const decades = Array.from({ length: Math.ceil(Math.log10(top)) - first + 1 }, (_, index) => 10 ** (first + index))
  const all = decades.flatMap((decade) => [decade, 3 * decade])
  return all.filter((_, index) => (all[index + 1] ?? top) > bottom && (all[index - 1] ?? 0) < top)
}

/** Where a number falls along the x axis, from 0 to 1. It is linear unless that crowds the values more. */
export function xPlacing({ values }: Axis): { place(value: number): number; logarithmic: boolean } {
  const numbers = values.map(({ value }) => Number(value))
  const [first = 0, last = 1] = [numbers[0], numbers.at(-1)]
  const linear = (value: number): number => (value - first) / (last - first)
  const log = (value: number): number => Math.log(value / first) / Math.log(last / first)
  const leastGap = (place: typeof linear): number =>
    Math.min(...numbers.slice(1).map((value, index) => place(value) - place(numbers[index] ?? first)))
  const logarithmic = first > 0 && leastGap(linear) < Math.min(ROOMY_GAP, leastGap(log))
  return { place: logarithmic ? log : linear, logarithmic }
}
