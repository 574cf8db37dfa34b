import type { RangeReader } from '../model/sink.ts'
import { loadSink } from '../sinks/sinks.ts'
import { Board, type BoardChanges } from './board.ts'
import { RowFeed } from './row-feed.ts'
import type { MonitorStatus } from './run-monitor.ts'

const QUERY_MS = 20_000

/** Answers each question by asking the store for the rows that it has not had yet. */
export class LiveBoard implements AsyncDisposable {
  private readonly board = new Board()
  private opened: { reader: RangeReader; feed: RowFeed } | undefined
  private reading: Promise<void> | undefined

  /** Questions that come during one reading share it. With no status the store is gone, and the rows so far stay. */
  async since(seq: number, status: MonitorStatus | null): Promise<BoardChanges> {
    if (!status) {
      await this[Symbol.asyncDispose]()
      return this.board.since(seq)
    }
    this.reading ??= this.read(status).finally(() => {
      this.reading = undefined
    })
    await this.reading
    return this.board.since(seq)
  }

  async [Symbol.asyncDispose](): Promise<void> {
    const { opened } = this
    this.opened = undefined
    await opened?.reader[Symbol.asyncDispose]()
  }

  private async read({ place, archived, lag }: MonitorStatus): Promise<void> {
    if (!this.opened) {
      const reader = await (await loadSink(place.kind)).reader(place)
      this.opened = { reader, feed: new RowFeed(reader) }
    }
    const end = Math.max(0, archived - (lag ?? archived))
    for (const row of await this.opened.feed.read(end, AbortSignal.timeout(QUERY_MS))) this.board.add(row)
  }
}
