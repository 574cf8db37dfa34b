import { Fetcher } from '../../kafka/fetcher.ts'
import type { Row } from '../../model/row.ts'
import type { PartitionRange, Place, RangeReader } from '../../model/sink.ts'
import { decodeRow, decodeRowId } from './row-json.ts'

/** A topic has no index by seq. So it remembers where the last range began, and reads on from there. */
export class TopicReader implements RangeReader {
  private readonly fetcher: Fetcher
  /** By partition: every record before `offset` has a seq below `from`. */
  private readonly starts = new Map<number, { from: number; offset: number }>()

  constructor(private readonly place: Place) {
    this.fetcher = new Fetcher(place.endpoint, place.name)
  }

  async read({ partition, from, to }: PartitionRange, signal: AbortSignal): Promise<Row[]> {
    const end = (await this.fetcher.presentEnds(signal))[partition] ?? 0
    const start = this.starts.get(partition)
    let offset = start && start.from <= from ? start.offset : 0
    let firstOffset: number | undefined
    const rows: Row[] = []
    while (offset < end) {
      for (const { records } of await this.fetcher.fetch(new Map([[partition, offset]]), 0, signal)) {
        while (records.next()) {
          const { buffer, valueStart, valueEnd } = records
          const { seq } = decodeRowId(buffer, valueStart)
          if (seq < from) continue
          firstOffset ??= records.offset
          if (seq < to) rows.push(decodeRow(buffer, valueStart, valueEnd, this.place.table))
        }
        offset = records.endOffset
      }
    }
    this.starts.set(partition, { from, offset: firstOffset ?? offset })
    return rows
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.fetcher[Symbol.asyncDispose]()
  }
}
