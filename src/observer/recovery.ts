import type { ReferenceRow } from '../inputs/reference.ts'
import { DurationHistogram } from '../model/histogram.ts'
import { dueAfterMs, type Load, type Pace, paceOf } from '../model/load.ts'
import type { RowNumbers } from './row-numbers.ts'

/** Latency is back to normal once it stays so for this much of the schedule. */
const CALM_MS = 1000
const GAP_STEP_MS = 5

export interface Recovery {
  recoveryMs: number
  caughtUp: boolean
}

/** Times are from the start of the clock. */
export interface SeenRow {
  due: number
  visibleMs: number
}

/** Takes the fault's time from the start of the clock. */
export function recoveryOf(
  reference: AsyncIterable<ReferenceRow[]>,
  firstSeenMs: readonly RowNumbers[],
  { startMs, load }: { startMs: number; load: Load },
  faultAtMs: number,
): Promise<Recovery> {
  async function* seenRows(): AsyncIterable<SeenRow[]> {
    for await (const rows of reference) {
      yield rows.map((row) => ({
        due: row.due,
        visibleMs: Math.max(...firstSeenMs.map((store) => store.get(row))) - startMs,
      }))
    }
  }
  const pace = paceOf(load)
  return pace ? untilLatencyIsNormal(seenRows(), pace, faultAtMs) : untilRowsAppear(seenRows(), faultAtMs)
}

/** Normal is up to 1.5 times the p99 of the second half of the time before the fault, plus 50 ms. */
export async function untilLatencyIsNormal(
  rows: AsyncIterable<SeenRow[]>,
  pace: Pace,
  faultAtMs: number,
): Promise<Recovery> {
  const before = DurationHistogram.empty()
  let normalMs: number | undefined
  let slowDueMs = faultAtMs
  let recoveryMs = 0
  let isSlow = false
  for await (const batch of rows) {
    for (const { due, visibleMs } of batch) {
      const dueMs = dueAfterMs(due, pace)
      if (visibleMs <= faultAtMs) {
        if (dueMs >= faultAtMs / 2 && visibleMs >= dueMs) before.record(visibleMs - dueMs)
        continue
      }
      normalMs ??= 1.5 * (before.summary()?.p99 ?? 0) + 50
      isSlow = visibleMs - dueMs > normalMs
      if (isSlow) {
        slowDueMs = Math.max(slowDueMs, dueMs)
        recoveryMs = Math.max(recoveryMs, visibleMs - faultAtMs)
      } else if (dueMs > slowDueMs + CALM_MS) return { recoveryMs, caughtUp: true }
    }
  }
  return { recoveryMs, caughtUp: !isSlow }
}

/** A few rows still arrive after a fault, so the outage is the longest silence that follows it. */
export async function untilRowsAppear(rows: AsyncIterable<SeenRow[]>, faultAtMs: number): Promise<Recovery> {
  const steps = new Set<number>()
  for await (const batch of rows) {
    for (const { visibleMs } of batch)
      if (visibleMs > faultAtMs) steps.add(Math.ceil((visibleMs - faultAtMs) / GAP_STEP_MS))
  }
  let longest = { length: 0, end: 0 }
  let last = 0
  for (const step of [...steps].sort((a, b) => a - b)) {
    if (step - last > longest.length) longest = { length: step - last, end: step }
    last = step
  }
  return { recoveryMs: longest.end * GAP_STEP_MS, caughtUp: true }
}
