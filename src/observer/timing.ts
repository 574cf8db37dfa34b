import type { ReferenceRow } from '../inputs/reference.ts'
import { DurationHistogram } from '../model/histogram.ts'
import { dueAfterMs, type Load, paceOf } from '../model/load.ts'
import type { Latency } from '../model/trial.ts'
import type { RowNumbers } from './row-numbers.ts'

const BUCKETS = 100

export interface Clock {
  startMs: number
  /** When watching ended. */
  endMs: number
  load: Load
}

export interface StoreTiming {
  /** From the start of the clock until the last row was visible. */
  lastRowMs: number
  latencyMs: Latency | null
  histogram: string | null
}

export interface Timing {
  stores: StoreTiming[]
  /** A row counts here once it is visible in every store. */
  series: { stepMs: number; rows: number[]; worstLatencyMs: (number | null)[] }
}

/** Joins each store's sightings with the schedule. A row that was never seen has no time. */
export async function timeRows(
  reference: AsyncIterable<ReferenceRow[]>,
  firstSeenMs: readonly RowNumbers[],
  { startMs, endMs, load }: Clock,
): Promise<Timing> {
  const pace = paceOf(load)
  const stores = firstSeenMs.map((seenMs) => ({ seenMs, lastRowMs: 0, latencies: DurationHistogram.empty() }))
  const stepMs = Math.max(1, Math.ceil((endMs - startMs) / BUCKETS))
  const buckets = Math.ceil((endMs - startMs) / stepMs)
  const series: Timing['series'] = {
    stepMs,
    rows: new Array(buckets).fill(0),
    worstLatencyMs: new Array(buckets).fill(null),
  }
  for await (const rows of reference) {
    for (const row of rows) {
      const dueMs = pace ? dueAfterMs(row.due, pace) : 0
      let slowestMs = 0
      for (const store of stores) {
        // A row that was never seen reads as 0, which lies before the start.
        const visibleMs = store.seenMs.get(row) - startMs
        slowestMs = Math.max(slowestMs, visibleMs < dueMs ? Number.POSITIVE_INFINITY : visibleMs)
        if (visibleMs < dueMs) continue
        store.lastRowMs = Math.max(store.lastRowMs, visibleMs)
        if (pace && dueMs >= (load.leadInMs ?? 0)) store.latencies.record(visibleMs - dueMs)
      }
      if (!Number.isFinite(slowestMs)) continue
      const bucket = Math.min(buckets - 1, Math.floor(slowestMs / stepMs))
      series.rows[bucket] = (series.rows[bucket] ?? 0) + 1
      if (pace)
        series.worstLatencyMs[bucket] = Math.max(series.worstLatencyMs[bucket] ?? 0, Math.round(slowestMs - dueMs))
    }
  }
  return {
    stores: stores.map(({ lastRowMs, latencies }) => ({
      lastRowMs,
      latencyMs: latencies.summary(),
      histogram: pace ? latencies.encode() : null,
    })),
    series,
  }
}
