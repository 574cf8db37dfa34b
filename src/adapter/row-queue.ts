import type { Row } from '../model/row.ts'
import { ROWS_PER_WRITE, WRITES_IN_FLIGHT, type Writer } from '../model/sink.ts'
import { retry } from '../model/time.ts'
import type { Queue, QueueContext } from './destination.ts'

const QUEUE_ROWS = 10_000
const GIVE_UP_MS = 120_000

/** The rows on their way to one place. Writes overlap and may finish in any order. */
export class RowQueue implements Queue {
  added = 0
  stored = 0
  private readonly waiting: Row[] = []
  private readonly writes: { rows: number; done: boolean }[] = []
  private inFlight = 0

  constructor(
    readonly name: string,
    private readonly writer: Writer,
    private readonly context: QueueContext,
  ) {}

  get isFull(): boolean {
    return this.added - this.stored >= QUEUE_ROWS
  }

  add(row: Row): void {
    this.waiting.push(row)
    this.added++
  }

  send(): void {
    while (this.inFlight < WRITES_IN_FLIGHT && this.waiting.length > 0) {
      this.write(this.waiting.splice(0, ROWS_PER_WRITE)).catch(this.context.onFailure)
    }
  }

  private async write(rows: Row[]): Promise<void> {
    const { signal, onStored } = this.context
    const write = { rows: rows.length, done: false }
    this.writes.push(write)
    this.inFlight++
    await retry(() => this.writer.write(rows, signal), {
      ms: GIVE_UP_MS,
      failure: `${this.name} took no write`,
      signal,
    })
    this.inFlight--
    write.done = true
    while (this.writes[0]?.done) this.stored += this.writes.shift()?.rows ?? 0
    this.send()
    onStored()
  }
}
