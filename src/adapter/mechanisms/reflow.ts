import type { Commit } from '../../kafka/group-member.ts'
import type { CopiedRow } from '../../model/copied-row.ts'
import { InputError } from '../../model/errors.ts'
import type { MechanismTuning } from '../../model/mechanism-settings.ts'
import { nowMs, sleep, unlessAborted } from '../../model/time.ts'
import { Wakeup } from '../../model/wakeup.ts'
import type { QueueContext } from '../destination.ts'
import type { OpenStore } from '../open-outputs.ts'
import { type Area, Areas } from './areas.ts'
import { ReflowQueue } from './reflow-queue.ts'

export const DEAD = 2

/** The two areas' topics, and the dead-letter topic. */
export interface CopyTopics {
  readonly names: readonly string[]
  /** Each goes to its row's partition. Resolves once Kafka has confirmed them. */
  append(topic: Area | typeof DEAD, copies: readonly CopiedRow[]): Promise<void>
  /** By partition. They cover every append that began before the call. */
  ends(area: Area, signal: AbortSignal): Promise<number[]>
  read(area: Area, offsets: ReadonlyMap<number, number>, signal: AbortSignal): Promise<ReadCopies[]>
}

export interface ReadCopies {
  partition: number
  copies: CopiedRow[]
  /** It is past the offset that was asked for if retention has deleted that. */
  startOffset: number
  endOffset: number
}

export interface ReflowContext {
  options: MechanismTuning
  counts: { copies: number }
  warn(message: string): void
  /** Ends its work. */
  signal: AbortSignal
}

/** Copies the rows that a store did not take to To, and retries those in From, beside the new rows from Eden. */
export class Reflow {
  readonly areas: Areas
  private readonly queues = new Map<string, ReflowQueue>()
  private readonly changes = new Wakeup()
  private deadWarnedAtMs = Number.NEGATIVE_INFINITY

  constructor(
    private readonly topics: CopyTopics,
    commits: readonly Commit[],
    private readonly context: ReflowContext,
  ) {
    this.areas = new Areas(topics.names.slice(0, DEAD), commits)
  }

  queueFor(store: OpenStore, context: QueueContext): ReflowQueue {
    const queue = new ReflowQueue(store, context, this.context.options, (copies) => this.setAside(copies))
    this.queues.set(store.id, queue)
    return queue
  }

  /** Resolves once no row is left in either area. */
  drained(): Promise<void> {
    return this.changes.until(() => this.areas.isEmpty, this.context.signal)
  }

  /** Start it once every store has its queue. */
  async run(): Promise<never> {
    const { areas, changes } = this
    const { options, signal } = this.context
    for (let swaps = 1; ; swaps++) {
      const swappedAtMs = nowMs()
      await this.spend(areas.swap())
      changes.wake()
      // The first two swaps only look for what an earlier session left.
      if (swaps === 1) continue
      await changes.until(() => !areas.isEmpty, signal)
      await sleep(swappedAtMs + options.retryPauseMs - nowMs(), signal)
    }
  }

  private async spend(from: Area): Promise<void> {
    const { areas, topics } = this
    const { signal } = this.context
    const ends = await topics.ends(from, signal)
    for (let offsets = areas.unread(from, ends); offsets.size > 0; offsets = areas.unread(from, ends)) {
      const read = await topics.read(from, offsets, signal)
      for (const { partition, startOffset } of read) {
        const deleted = startOffset - (offsets.get(partition) ?? 0)
        if (deleted > 0)
          this.context.warn(
            `Kafka has deleted ${deleted} rows from partition ${partition} of ${topics.names[from]} before they were retried.`,
          )
      }
      const all = read.flatMap(({ copies }) => copies)
      const retries = [...Map.groupBy(all, ({ store }) => store)].map(([store, copies]) => this.retry(store, copies))
      await unlessAborted(Promise.all(retries), signal)
      for (const { partition, endOffset } of read) areas.settle(from, partition, endOffset)
    }
    areas.noteSpent(from)
  }

  private async retry(store: string, copies: readonly CopiedRow[]): Promise<void> {
    const queue = this.queues.get(store)
    if (queue) return queue.retry(copies)
    throw new InputError(
      `Rows for ${store} wait in this group's reflow topics, and no output writes there any more. Put it back, or use a new group.`,
    )
  }

  /** The copies are all of one age. */
  private async setAside(copies: readonly CopiedRow[]): Promise<void> {
    const { options, counts } = this.context
    const [first] = copies
    if (first && first.age > options.retryMaxAge) {
      await this.topics.append(DEAD, copies)
      return this.warnOfDead(first)
    }
    const appending = this.topics.append(this.areas.noteCopy(), copies)
    this.changes.wake()
    await appending
    counts.copies += copies.length
  }

  private warnOfDead({ store, partition, seq, error }: CopiedRow): void {
    if (nowMs() - this.deadWarnedAtMs < this.context.options.retryPauseMs) return
    this.deadWarnedAtMs = nowMs()
    this.context.warn(
      `Rows that ${store} did not take, such as ${partition}:${seq}, are in ${this.topics.names[DEAD]}: ${error}`,
    )
  }
}
