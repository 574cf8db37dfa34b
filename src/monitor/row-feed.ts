import type { Row } from '../model/row.ts'
import type { RangeReader } from '../model/sink.ts'
import { nowMs } from '../model/time.ts'

/** A reader that is further behind than this goes on from the latest rows. */
const MOST_BEHIND = 20_000
const MOST_AHEAD = 5000
/** Writes overtake each other for a moment. A row that is missing for longer is not waited for. */
const GAP_PATIENCE_MS = 2000

/** A table's rows in order, each once, read from where the last reading ended. */
export class RowFeed {
  nextSeq = 0
  private gapSinceMs: number | undefined

  constructor(
    private readonly reader: Pick<RangeReader, 'read'>,
    private readonly clock: () => number = nowMs,
  ) {}

  /** `end` is about where the table ends. */
  async read(end: number, signal: AbortSignal): Promise<Row[]> {
    this.nextSeq = Math.max(this.nextSeq, end - MOST_BEHIND)
    const range = { partition: 0, from: this.nextSeq, to: Math.max(this.nextSeq, end) + MOST_AHEAD }
    const found = await this.reader.read(range, signal)
    const rows: Row[] = []
    for (const row of found.sort((a, b) => a.seq - b.seq)) {
      if (row.seq < this.nextSeq) continue
      if (row.seq > this.nextSeq) {
        this.gapSinceMs ??= this.clock()
        if (this.clock() - this.gapSinceMs < GAP_PATIENCE_MS) break
      }
      this.gapSinceMs = undefined
      this.nextSeq = row.seq + 1
      rows.push(row)
    }
    return rows
  }
}
