import type { Row } from '../model/row.ts'
import { ROWS_PER_WRITE, WRITES_IN_FLIGHT } from '../model/sink.ts'
import { retry } from '../model/time.ts'
import type { Queue, QueueContext } from './destination.ts'
import type { OpenStore } from './open-outputs.ts'

const QUEUE_ROWS = 10_000
const GIVE_UP_MS = 120_000

/** The rows on their way to one place. Writes overlap and may finish in any order. */
export class RowQueue implements Queue {
  readonly name: string
  added = 0
  stored = 0
  protected readonly waiting: Row[] = []
  private readonly writes: { rows: number; done: boolean }[] = []
  private inFlight = 0

  constructor(
    protected readonly store: OpenStore,
    protected readonly context: QueueContext,
  ) {
    this.name = store.name
  }

  get isFull(): boolean {
    const { capacity, rowsPerWrite = 0 } = this.context
    return this.added - this.stored >= (capacity ?? Math.max(QUEUE_ROWS, (WRITES_IN_FLIGHT + 1) * rowsPerWrite))
  }

  add(row: Row): void {
    this.waiting.push(row)
    this.added++
  }

  send(): void {
    while (this.inFlight < WRITES_IN_FLIGHT) {
      const writing = this.nextWrite()
      if (!writing) return
      this.inFlight++
      writing
        .then(() => {
          this.inFlight--
          this.send()
          this.context.onStored()
        })
        .catch(this.context.onFailure)
    }
  }

  /** Starts a write, if there is anything to write. */
  protected nextWrite(): Promise<void> | undefined {
    if (this.waiting.length === 0) return undefined
    const rows = this.waiting.splice(0, this.context.rowsPerWrite ?? ROWS_PER_WRITE)
    const write = { rows: rows.length, done: false }
    this.writes.push(write)
    return this.put(rows).then(() => {
      write.done = true
      while (this.writes[0]?.done) this.stored += this.writes.shift()?.rows ?? 0
    })
  }

  /** Resolves once the rows are safe. */
  protected put(rows: readonly Row[]): Promise<void> {
    const { signal } = this.context
    return retry(() => this.store.writer.write(rows, signal), {
      ms: GIVE_UP_MS,
      failure: `${this.name} took no write`,
      signal,
    })
  }
}
