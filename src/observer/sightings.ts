import { CANARY_SEQ, type RowId } from '../model/row.ts'
import type { Place, Sink } from '../model/sink.ts'
import { nowMs } from '../model/time.ts'
import { deadLettersOf } from './dead-letters.ts'
import { RowNumbers } from './row-numbers.ts'

// A store that pushes is timed as its rows come, give or take a turn of the event loop.
const PUSHED_RESOLUTION_MS = 1

/** When each row first became visible in one store. */
export class Sightings {
  readonly firstSeenMs = new RowNumbers()
  /** These two include dead letters, which will never be visible. */
  canaries = 0
  rows = 0
  /** When the last new row was seen. */
  lastSeenMs = 0
  deadLetterTopic: string | undefined
  private dead: RowNumbers | undefined
  private looks = { count: 0, sinceMs: 0, lastMs: 0 }

  constructor(
    readonly sink: Sink,
    readonly place: Place,
  ) {}

  /** The mean time between looks since the first of the input's rows was seen. */
  get resolutionMs(): number {
    const { count, sinceMs, lastMs } = this.looks
    return this.sink.polled ? (lastMs - sinceMs) / Math.max(1, count) : PUSHED_RESOLUTION_MS
  }

  /** Ends when the signal aborts. */
  async watch(onChange: () => void, signal: AbortSignal): Promise<void> {
    for await (const ids of this.sink.watch(this.place, signal)) {
      const atMs = nowMs()
      for (const id of ids) {
        if (this.firstSeenMs.get(id) !== 0) continue
        this.firstSeenMs.set(id, atMs)
        this.lastSeenMs = atMs
        if (!this.dead?.get(id)) this.count(id)
      }
      this.looks =
        this.rows === 0
          ? { count: 0, sinceMs: atMs, lastMs: atMs }
          : { ...this.looks, count: this.looks.count + 1, lastMs: atMs }
      if (ids.length > 0) onChange()
    }
  }

  /** Rejects when the signal aborts. */
  async watchDeadLetters(topic: string, onChange: () => void, signal: AbortSignal): Promise<void> {
    this.deadLetterTopic = topic
    this.dead = new RowNumbers()
    for await (const ids of deadLettersOf(this.place, topic, signal)) {
      for (const id of ids) {
        if (this.dead.get(id) === 0 && this.firstSeenMs.get(id) === 0) this.count(id)
        this.dead.set(id, 1)
      }
      onChange()
    }
  }

  private count({ seq }: RowId): void {
    if (seq === CANARY_SEQ) this.canaries++
    else this.rows++
  }
}
