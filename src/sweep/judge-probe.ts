import { LEAST_GROWTH, type Probe } from '../model/search.ts'
import type { Series, Trial } from '../model/trial.ts'

/** A probe is cut into this many windows, each of at least one commit period, so that no sawtooth reads as a trend. */
export const WINDOWS = 6
/** Of all pairs of windows. With no trend, so many rise by chance in 3% of probes. */
const RISING_SHARE = 13 / 15

type Judged = Pick<Trial, 'status' | 'settings' | 'latencyMs' | 'warnings'>

/** Whether a paced trial sustained its rate. */
export function judgeProbe(trial: Judged, series: Series | null, targetMs: number): Pick<Probe, 'verdict' | 'growth'> {
  const { status, settings, latencyMs, warnings } = trial
  if (status === 'stalled' || status === 'out-of-memory') return { verdict: 'backlog', growth: null }
  if (!latencyMs || !series) return { verdict: 'broken', growth: null }
  const windows = windowsOf(series, settings.leadInMs ?? 0, settings.durationMs ?? 0)
  const slopes = windows.flatMap((from, index) =>
    windows.slice(index + 1).map((to) => (to.latencyMs - from.latencyMs) / (to.atMs - from.atMs)),
  )
  // Latency that rises by a tenth of a second each second means that a tenth of the records are left waiting.
  const growth = slopes.length > 0 ? Math.round(median(slopes) * 1000) / 1000 : null
  const isRising = slopes.filter((slope) => slope > 0).length >= RISING_SHARE * slopes.length
  if (warnings.includes('limited-by-source')) return { verdict: 'source', growth }
  if (isRising && (growth ?? 0) > LEAST_GROWTH) return { verdict: 'backlog', growth }
  if (latencyMs.p99 <= targetMs) return { verdict: 'sustained', growth }
  const [first, last] = [windows[0]?.worstMs ?? 0, windows.at(-1)?.worstMs ?? 0]
  return { verdict: first > targetMs && last < first ? 'unsettled' : 'latency', growth }
}

function windowsOf(
  { stepMs, worstLatencyMs }: Series,
  fromMs: number,
  lengthMs: number,
): { atMs: number; latencyMs: number; worstMs: number }[] {
  const windowMs = lengthMs / WINDOWS
  return Array.from({ length: WINDOWS }, (_, index) => fromMs + index * windowMs).flatMap((atMs) => {
    const buckets = worstLatencyMs.slice(Math.floor(atMs / stepMs), Math.ceil((atMs + windowMs) / stepMs))
    const seen = buckets.filter((latency) => latency !== null)
    return seen.length > 0 ? [{ atMs, latencyMs: median(seen), worstMs: Math.max(...seen) }] : []
  })
}

function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b)
  return ((sorted[(sorted.length - 1) >> 1] as number) + (sorted[sorted.length >> 1] as number)) / 2
}
