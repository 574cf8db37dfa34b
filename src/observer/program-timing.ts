import type { ReferenceRow } from '../inputs/reference.ts'
import { DurationHistogram } from '../model/histogram.ts'
import { dueAfterMs, paceOf } from '../model/load.ts'
import { timesEachRow } from '../model/workload.ts'
import type { AuditOrder } from './observer.ts'
import type { Sightings } from './sightings.ts'
import { type Timing, timeRows } from './timing.ts'

/**
 * A filter may give its last row long before it has read its last record, so the pipeline is done only when the
 * program is. Where no row can be tied to a record, a paced load has one latency: from its last record to that end.
 */
export async function timeProgram(
  reference: AsyncIterable<ReferenceRow[]>,
  stores: readonly Pick<Sightings, 'firstSeenMs' | 'lastSeenMs'>[],
  { input, records, clock, ended }: Pick<AuditOrder, 'input' | 'records' | 'clock' | 'ended'>,
): Promise<Timing> {
  const isTimedAsOne = input.program !== undefined && !timesEachRow(input.program.progress)
  const load = isTimedAsOne ? { samples: records, rate: null } : clock.load
  const firstSeenMs = stores.map((store) => store.firstSeenMs)
  const timing = await timeRows(reference, firstSeenMs, { ...clock, load })
  const pace = paceOf(clock.load)
  const slowestMs = Math.max(...stores.map(({ lastSeenMs }) => lastSeenMs))
  for (const [index, store] of timing.stores.entries()) {
    const lastSeenMs = stores[index]?.lastSeenMs ?? 0
    // The end waits for every store, so it says nothing of the faster ones.
    const doneMs =
      lastSeenMs === slowestMs || (isTimedAsOne && pace) ? Math.max(lastSeenMs, ended?.atMs ?? 0) : lastSeenMs
    store.lastRowMs = Math.max(0, doneMs - clock.startMs)
    if (!isTimedAsOne || !pace) continue
    const latency = DurationHistogram.empty()
    latency.record(Math.max(0, store.lastRowMs - dueAfterMs(records, pace)))
    store.latencyMs = latency.summary()
    store.histogram = latency.encode()
  }
  return timing
}
