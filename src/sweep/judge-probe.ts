import { LEAST_GROWTH, type Probe, type ProbeVerdict } from '../model/search.ts'
import type { Series, Trial } from '../model/trial.ts'
import { latencyWindows } from '../trial/latency-trend.ts'

type Judged = Pick<Trial, 'status' | 'settings' | 'latencyMs' | 'warnings' | 'backlogGrowth'>

/** Whether a probe sustained its rate. `ceilingRate` is the most that its limit on uncommitted records lets through. */
export function judgeProbe(
  trial: Judged,
  series: Series | null,
  ceilingRate: number | null,
): Pick<Probe, 'verdict' | 'growth'> {
  // A load starts with the whole limit free, which hides a small excess for longer than a probe lasts.
  const excess = ceilingRate ? 1 - ceilingRate / (trial.settings.rate ?? 0) : 0
  const growth = excess > 0 ? Math.max(Math.round(excess * 1000) / 1000, trial.backlogGrowth ?? 0) : trial.backlogGrowth
  return { verdict: verdictOf(trial, series, growth), growth }
}

function verdictOf(
  { status, settings, latencyMs, warnings }: Judged,
  series: Series | null,
  growth: number | null,
): ProbeVerdict {
  if (status === 'stalled' || status === 'out-of-memory') return 'backlog'
  if (!latencyMs || !series) return 'broken'
  if (warnings.includes('limited-by-source')) return 'source'
  if ((growth ?? 0) > LEAST_GROWTH) return 'backlog'
  const targetMs = settings.searchP99Ms ?? 0
  if (latencyMs.p99 <= targetMs) return 'sustained'
  const windows = latencyWindows(series, settings)
  const [first, last] = [windows[0]?.worstMs ?? 0, windows.at(-1)?.worstMs ?? 0]
  return first > targetMs && last < first ? 'unsettled' : 'latency'
}
