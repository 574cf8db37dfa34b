import type { Settings } from '../model/settings.ts'
import type { Series } from '../model/trial.ts'

/** A paced trial is cut into this many windows. In a probe each spans a commit period, so no sawtooth reads as a trend. */
export const WINDOWS = 6
/** Of all pairs of windows. With no trend, so many rise by chance in 3% of trials. */
const RISING_SHARE = 13 / 15
const PLAIN_GROWTH = 0.1

export interface LatencyWindow {
  atMs: number
  latencyMs: number
  worstMs: number
}

/** The windows of the timed part of the schedule in which rows appeared. */
export function latencyWindows(
  { stepMs, worstLatencyMs }: Series,
  { leadInMs, durationMs }: Settings,
): LatencyWindow[] {
  const windowMs = (durationMs ?? 0) / WINDOWS
  return Array.from({ length: WINDOWS }, (_, index) => (leadInMs ?? 0) + index * windowMs).flatMap((atMs) => {
    const buckets = worstLatencyMs.slice(Math.floor(atMs / stepMs), Math.ceil((atMs + windowMs) / stepMs))
    const seen = buckets.filter((latency) => latency !== null)
    return seen.length > 0 ? [{ atMs, latencyMs: median(seen), worstMs: Math.max(...seen) }] : []
  })
}

/**
 * The share of the offered rate that was left waiting: latency that rises by 0.1 s each second means a tenth.
 * It is the median slope between windows, and 0 for a rise that is too small and unsteady to tell from noise.
 */
export function backlogGrowthOf(windows: readonly LatencyWindow[]): number | null {
  if (windows.length < 3) return null
  // Under a limit on uncommitted records, rows come in bursts, and only each burst's worst rises steadily.
  return Math.max(trendOf(windows, 'latencyMs'), trendOf(windows, 'worstMs'))
}

function trendOf(windows: readonly LatencyWindow[], measure: 'latencyMs' | 'worstMs'): number {
  const slopes = windows.flatMap((from, index) =>
    windows.slice(index + 1).map((to) => (to[measure] - from[measure]) / (to.atMs - from.atMs)),
  )
  const growth = Math.round(median(slopes) * 1000) / 1000
  const isRising = slopes.filter((slope) => slope > 0).length >= RISING_SHARE * slopes.length
  return isRising || growth > PLAIN_GROWTH ? growth : Math.min(0, growth)
}

function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b)
  return ((sorted[(sorted.length - 1) >> 1] as number) + (sorted[sorted.length >> 1] as number)) / 2
}
