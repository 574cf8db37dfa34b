import type { CopiedRow } from '../../model/copied-row.ts'
import { messageOf } from '../../model/errors.ts'
import type { MechanismTuning } from '../../model/mechanism-settings.ts'
import type { Row } from '../../model/row.ts'
import { ROWS_PER_WRITE } from '../../model/sink.ts'
import { within } from '../../model/time.ts'
import type { QueueContext } from '../destination.ts'
import type { OpenStore } from '../open-outputs.ts'
import { RowQueue } from '../row-queue.ts'
import { RetryShare } from './areas.ts'

const ERROR_CHARACTERS = 200

/** Resolves once Kafka has confirmed the copies. */
export type SetAside = (copies: readonly CopiedRow[]) => Promise<void>

/** A store's queue under reflow. A row counts as stored once it is in the store or copied aside. */
export class ReflowQueue extends RowQueue {
  private readonly share: RetryShare
  private readonly retries: { rows: readonly Row[]; resolve(error: string | undefined): void }[] = []

  constructor(
    store: OpenStore,
    context: QueueContext,
    private readonly tuning: MechanismTuning,
    private readonly setAside: SetAside,
  ) {
    super(store, context)
    this.share = new RetryShare(tuning.retrySharePercent)
  }

  /**
   * Resolves once each copy is stored or set aside again. A write that fails is split in two, and only a row that
   * fails alone grows older, so a poisonous row takes no other with it.
   */
  async retry(copies: readonly CopiedRow[]): Promise<void> {
    if (copies.length <= ROWS_PER_WRITE) {
      const error = await new Promise<string | undefined>((resolve) => {
        this.retries.push({ rows: copies, resolve })
        this.send()
      })
      if (error === undefined) return
      if (copies.length === 1) return this.setAside(copies.map((copy) => ({ ...copy, age: copy.age + 1, error })))
    }
    const half = copies.length >> 1
    await Promise.all([this.retry(copies.slice(0, half)), this.retry(copies.slice(half))])
  }

  protected override nextWrite(): Promise<void> | undefined {
    const [first] = this.retries
    if (!first || (this.waiting.length > 0 && !this.share.admit(first.rows.length))) return super.nextWrite()
    this.retries.shift()
    return this.attempt(first.rows).then(first.resolve)
  }

  protected override async put(rows: readonly Row[]): Promise<void> {
    this.share.noteNew(rows.length)
    const error = await this.attempt(rows)
    if (error !== undefined) await this.setAside(rows.map((row) => ({ store: this.store.id, ...row, age: 1, error })))
  }

  /** Gives the reason if the write fails. */
  private async attempt(rows: readonly Row[]): Promise<string | undefined> {
    const { signal } = this.context
    const abandoning = new AbortController()
    signal.throwIfAborted()
    try {
      const deadline = { ms: this.tuning.retryTimeoutMs, failure: `${this.name} did not answer`, signal }
      await within(this.store.writer.write(rows, abandoning.signal), deadline)
      return undefined
    } catch (error) {
      abandoning.abort(error)
      signal.throwIfAborted()
      return messageOf(error).slice(0, ERROR_CHARACTERS)
    }
  }
}
