import { LEAST_GROWTH, type ProbeVerdict } from '../model/search.ts'
import type { Series, Trial } from '../model/trial.ts'
import { latencyWindows } from '../trial/latency-trend.ts'

type Judged = Pick<Trial, 'status' | 'settings' | 'latencyMs' | 'warnings' | 'backlogGrowth'>

/** Whether a probe sustained its rate. */
export function judgeProbe(trial: Judged, series: Series | null): ProbeVerdict {
  const { status, settings, latencyMs, warnings, backlogGrowth } = trial
  if (status === 'stalled' || status === 'out-of-memory') return 'backlog'
  if (!latencyMs || !series) return 'broken'
  if (warnings.includes('limited-by-source')) return 'source'
  if ((backlogGrowth ?? 0) > LEAST_GROWTH) return 'backlog'
  const targetMs = settings.searchP99Ms ?? 0
  if (latencyMs.p99 <= targetMs) return 'sustained'
  const windows = latencyWindows(series, settings)
  const [first, last] = [windows[0]?.worstMs ?? 0, windows.at(-1)?.worstMs ?? 0]
  return first > targetMs && last < first ? 'unsettled' : 'latency'
}
