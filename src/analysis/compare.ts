import type { Estimate } from './estimate.ts'
import type { Metric } from './metric.ts'
import { type Interval, Sample } from './student.ts'

/** What a point is judged by: its mean processing time, its p99 latency or its sustained rate. */
export interface Score extends Estimate {
  metric: Metric
  /** The logarithm of each sound trial's own figure, by its round. */
  logByRound: readonly (number | undefined)[]
  /** The observer's in its coarsest trial, or half of its widest bracket. */
  resolution: number
  /** The source gave out first, so the rate may be any amount higher. */
  isFloor: boolean
}

export interface Ratio extends Interval {
  value: number
}

/**
 * How many times as long `a` takes as `b`. Trials of one round met the same machine, so dividing them cancels its
 * drift. Null if the two share fewer than two rounds.
 */
export function pairedRatio(a: Score, b: Score, alpha: number): Ratio | null {
  const sample = logRatios(a, b)
  const { mean } = sample
  const half = sample.halfWidth(alpha)
  return half === null ? null : { value: Math.exp(mean), low: Math.exp(mean - half), high: Math.exp(mean + half) }
}

function logRatios(a: Score, b: Score): Sample {
  const sample = new Sample()
  for (let round = 1; round < a.logByRound.length; round++) {
    const own = a.logByRound[round]
    const other = b.logByRound[round]
    if (own !== undefined && other !== undefined) sample.add(own - other)
  }
  return sample
}

/** The observer, or a search's last step, could alone make up a difference of this size. */
export function blurOf(a: Score, b: Score): number {
  return 2 * Math.max(a.resolution, b.resolution)
}

/** Where one of several comparisons is enough, `alpha` must already be divided by their number. */
export function isFaster(a: Score, b: Score, alpha: number): boolean {
  const [lower, higher] = a.metric.isTime ? [a, b] : [b, a]
  if (b.isFloor || higher.value - lower.value <= blurOf(a, b)) return false
  const sample = logRatios(lower, higher)
  return sample.mean + (sample.halfWidth(alpha) ?? Number.POSITIVE_INFINITY) < 0
}
