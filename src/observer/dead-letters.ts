import { endOffsets } from '../kafka/admin.ts'
import { Fetcher } from '../kafka/fetcher.ts'
import { readCopies } from '../kafka/read-copies.ts'
import { type CopiedRow, storeIdOf } from '../model/copied-row.ts'
import { CANARY_SEQ, type Row } from '../model/row.ts'
import type { Place } from '../model/sink.ts'
import { RowNumbers } from './row-numbers.ts'
import type { Verdict } from './verdict.ts'

const FETCH_WAIT_MS = 100

/** One store's rows in a dead-letter topic, up to these offsets or for ever. */
export async function* deadLettersOf(
  place: Place,
  topic: string,
  signal: AbortSignal,
  ends: readonly number[] = new Array(place.partitions).fill(Number.POSITIVE_INFINITY),
): AsyncIterable<CopiedRow[]> {
  await using fetcher = new Fetcher(place.broker, topic)
  const offsets = new Map(ends.map((_, partition) => [partition, 0]))
  while ([...offsets].some(([partition, offset]) => offset < (ends[partition] ?? 0))) {
    for (const { partition, records } of await fetcher.fetch(offsets, FETCH_WAIT_MS, signal)) {
      offsets.set(partition, records.endOffset)
      yield readCopies(records, topic).filter(({ store }) => store === storeIdOf(place))
    }
  }
}

export async function* presentDeadLettersOf(place: Place, topic: string): AsyncIterable<Row[]> {
  yield* deadLettersOf(place, topic, new AbortController().signal, await endOffsets(place.broker, topic))
}

/**
 * Judges the dead letters as if they were stored, so that their values are checked too and only a row that is in
 * neither place is lost. One that did reach the store, by a write whose answer was lost, is not dead.
 */
export async function judgeWithDead(
  verdictOf: (rows: AsyncIterable<Row[]>) => Promise<Verdict>,
  stored: AsyncIterable<Row[]>,
  deadLetters: AsyncIterable<Row[]>,
): Promise<Verdict> {
  const found = new RowNumbers()
  let dead = 0
  const isFirst = (row: Row): boolean => {
    const before = found.get(row)
    found.set(row, 1)
    return before === 0
  }
  async function* both(): AsyncIterable<Row[]> {
    for await (const rows of stored) {
      for (const row of rows) found.set(row, 1)
      yield rows
    }
    for await (const rows of deadLetters) {
      const missing = rows.filter((row) => row.seq !== CANARY_SEQ && isFirst(row))
      dead += missing.length
      yield missing
    }
  }
  const verdict = await verdictOf(both())
  return { ...verdict, rows: { ...verdict.rows, dead } }
}
