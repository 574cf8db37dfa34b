import { RECORD_OVERHEAD_BYTES } from '../kafka/record-encoder.ts'
import { decodeLine, valuesOfLine } from '../model/line-values.ts'
import type { Row } from '../model/row.ts'
import { parseRowLine } from '../model/row-line.ts'
import { nowMs } from '../model/time.ts'
import { Wakeup } from '../model/wakeup.ts'
import type { Reflow } from './mechanisms/reflow.ts'
import type { OpenOutput } from './open-outputs.ts'
import { RowQueue } from './row-queue.ts'
import { TopicQueue } from './topic-queue.ts'

const MOST_CHECKPOINTS = 10_000
const MOST_BYTES = 16 * 2 ** 20

export interface Queue {
  readonly name: string
  readonly added: number
  /** The length of the unbroken prefix that is acknowledged. */
  readonly stored: number
  /** Starts to write what was added. */
  send(): void
}

export interface QueueContext {
  signal: AbortSignal
  /** In rows, if it is not the usual. */
  capacity?: number | undefined
  rowsPerWrite?: number | undefined
  onStored(): void
  onFailure(error: unknown): void
}

interface Checkpoint {
  /** By queue. */
  added: number[]
  bytes: number
  atMs: number
  onStored(): void
}

/** Takes one output's records to its topic and stores, and tells when they are in all of them. */
export class Destination {
  readonly queues: readonly Queue[]
  private readonly topic: TopicQueue | undefined
  private readonly stores: RowQueue[]
  private readonly checkpoints: Checkpoint[] = []
  private readonly progress = new Wakeup()
  private addedBytes = 0
  private storedBytes = 0

  constructor(
    private readonly open: OpenOutput,
    onFailure: (error: unknown) => void,
    private readonly signal: AbortSignal,
    { reflow, ...limits }: Pick<QueueContext, 'capacity' | 'rowsPerWrite'> & { reflow?: Reflow | undefined } = {},
  ) {
    const context = { signal, ...limits, onFailure, onStored: (): void => this.advance() }
    this.topic = open.topic && new TopicQueue(open.topic, context)
    this.stores = open.writers.map((store) => reflow?.queueFor(store, context) ?? new RowQueue(store, context))
    this.queues = this.topic ? [this.topic, ...this.stores] : this.stores
  }

  get isFull(): boolean {
    const { checkpoints, addedBytes, storedBytes, stores } = this
    return (
      checkpoints.length >= MOST_CHECKPOINTS ||
      addedBytes - storedBytes >= MOST_BYTES ||
      stores.some(({ isFull }) => isFull)
    )
  }

  /** Of its longest queue. */
  get length(): number {
    return Math.max(0, ...this.queues.map(({ added, stored }) => added - stored))
  }

  /** When the oldest output that is not yet stored was sent. */
  get waitingSinceMs(): number | undefined {
    return this.checkpoints[0]?.atMs
  }

  add(partition: number, seq: number, buffer: Buffer, start: number, end: number): void {
    if (this.stores.length > 0) this.addRow(this.rowOf(partition, seq, decodeLine(buffer, start, end)))
    this.topic?.add(partition, buffer, start, end)
    this.addedBytes += end - start + RECORD_OVERHEAD_BYTES
  }

  addRow(row: Row): void {
    for (const store of this.stores) store.add(row)
  }

  /** Sends what was added, and calls back once all of it is stored. Callbacks keep their order. */
  send(onStored: () => void): void {
    this.checkpoints.push({
      added: this.queues.map(({ added }) => added),
      bytes: this.addedBytes,
      atMs: nowMs(),
      onStored,
    })
    for (const queue of this.queues) queue.send()
    this.advance()
  }

  /** Resolves when there is room for more. */
  room(): Promise<void> {
    return this.progress.until(() => !this.isFull, this.signal)
  }

  private rowOf(partition: number, seq: number, line: string): Row {
    const { places, separator, printsSeq } = this.open.output
    const table = places?.[0]?.table ?? []
    return printsSeq
      ? parseRowLine(line, partition, table)
      : { partition, seq, values: valuesOfLine(line, table, separator) }
  }

  private advance(): void {
    const isStored = ({ added }: Checkpoint): boolean =>
      this.queues.every(({ stored }, index) => stored >= (added[index] ?? 0))
    for (let first = this.checkpoints[0]; first && isStored(first); first = this.checkpoints[0]) {
      this.checkpoints.shift()
      this.storedBytes = first.bytes
      first.onStored()
    }
    this.progress.wake()
  }
}

/** Resolves once all that was added to any of them is stored. */
export async function allStored(destinations: readonly Destination[]): Promise<void> {
  await Promise.all(destinations.map((destination) => new Promise<void>((resolve) => destination.send(resolve))))
}
