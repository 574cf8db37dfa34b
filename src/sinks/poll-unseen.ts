import type { RowId } from '../model/row.ts'
import { type PartitionRange, pollIntervalMs } from '../model/sink.ts'
import { nowMs, sleep, unlessAborted } from '../model/time.ts'
import { UnseenRanges } from './unseen-ranges.ts'

const RANGES_PER_PARTITION = 3

/**
 * Watches a store by asking for the rows not yet seen. A cursor at the last row seen would miss rows that concurrent
 * writes made visible out of order, and one at the first gap would read ever more behind a row that never comes.
 */
export async function* pollUnseen(
  partitions: number,
  look: (ranges: PartitionRange[]) => Promise<RowId[]>,
  signal: AbortSignal,
): AsyncIterable<RowId[]> {
  const unseen = Array.from({ length: partitions }, () => new UnseenRanges())
  while (!signal.aborted) {
    const nextLookMs = nowMs() + pollIntervalMs(partitions)
    const ranges = unseen.flatMap((gaps, partition) =>
      gaps.cover(RANGES_PER_PARTITION).map((range) => ({ partition, ...range })),
    )
    const ids = await unlessAborted(look(ranges), signal).catch((error) => {
      if (!signal.aborted) throw error
    })
    if (!ids) return
    yield ids.filter(({ partition, seq }) => unseen[partition]?.see(seq))
    await sleep(nextLookMs - nowMs())
  }
}
