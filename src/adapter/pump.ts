import { type Fetched, Fetcher } from '../kafka/fetcher.ts'
import { sleep } from '../model/time.ts'
import type { Lane } from './lane.ts'
import type { SessionContext } from './session.ts'

const FETCH_WAIT_MS = 100
// While a partition is left out of a fetch, a long wait on the others would delay it once it may read again.
const PARTIAL_FETCH_WAIT_MS = 10
const WAITING_BYTES = 32 * 2 ** 20
const LAG_REFRESH_MS = 1000

/** Fetches one input into its lanes, a bounded way ahead of the program. */
export class Pump implements AsyncDisposable {
  isHeld = false
  isFetching = false
  private readonly fetcher: Fetcher

  constructor(
    topic: string,
    readonly lanes: readonly Lane[],
    /** How much may wait in one lane. */
    private readonly aheadBytes: number,
    private readonly context: SessionContext,
  ) {
    this.fetcher = new Fetcher(context.options.broker, topic, context.options.fetchBytes)
    this.run().catch(context.onFailure)
    this.watchLag().catch(() => {})
  }

  /** Offsets that the program has yet to be given, or NaN until Kafka has told. */
  get lag(): number {
    return this.open.reduce((sum, lane) => sum + Math.max(0, this.endOf(lane) - lane.nextOffset), 0)
  }

  get isBehind(): boolean {
    return this.open.some((lane) => this.endOf(lane) > lane.fetchOffset)
  }

  /** The offset after the lane's last record, when Kafka last told, or else NaN. */
  endOf({ partition }: Lane): number {
    return this.fetcher.ends.get(partition) ?? Number.NaN
  }

  /** Once every lane is committed to its end: warns of records beyond it. */
  async reportLateRecords(signal: AbortSignal): Promise<void> {
    const offsets = new Map(this.lanes.map(({ partition, ledger }) => [partition, ledger.committed]))
    for (const { partition, records } of await this.fetcher.fetch(offsets, 0, signal)) {
      let isLate = false
      while (!isLate && records.next()) isLate = !records.isEndOfInput
      if (!isLate) continue
      this.context.warn(
        `Partition ${partition} of ${this.lanes[0]?.topic} has records after its end, from offset ${records.offset}. ` +
          'They were not read. If several producers write to it, give their number as "producers".',
      )
    }
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.fetcher[Symbol.asyncDispose]()
  }

  private get open(): Lane[] {
    return this.lanes.filter(({ hasEnded }) => !hasEnded)
  }

  private async run(): Promise<never> {
    let fetching = this.fetch()
    for (;;) {
      for (const { partition, records } of await fetching) {
        const lane = this.lanes.find((candidate) => candidate.partition === partition) as Lane
        if (records.startOffset > lane.fetchOffset)
          this.context.warn(
            `Kafka has deleted offsets ${lane.fetchOffset} to ${records.startOffset - 1} of partition ${partition} of ` +
              `${lane.topic}, so reading goes on after them.`,
          )
        lane.add(records)
      }
      fetching = this.fetch()
      fetching.catch(this.context.onFailure)
      // The request leaves on a later tick, and feeding the program would otherwise hold it back.
      await new Promise(setImmediate)
      this.context.changes.wake()
    }
  }

  private wanting(): Lane[] {
    for (const lane of this.lanes) lane.peek()
    const { open } = this
    const waitingBytes = open.reduce((sum, lane) => sum + lane.waitingBytes, 0)
    const isAmple = waitingBytes >= WAITING_BYTES
    if (isAmple && open.some(({ canGive }) => canGive)) return []
    return open.filter(
      ({ waitingBytes, fetchOffset, ledger }) =>
        waitingBytes === 0 || (!isAmple && waitingBytes <= this.aheadBytes && fetchOffset - ledger.end <= ledger.room),
    )
  }

  private async fetch(): Promise<Fetched[]> {
    const { changes, signal } = this.context
    let wanting: Lane[] = []
    await changes.until(() => {
      wanting = this.isHeld ? [] : this.wanting()
      this.isFetching = wanting.length > 0
      return this.isFetching
    }, signal)
    const offsets = new Map(wanting.map(({ partition, fetchOffset }) => [partition, fetchOffset]))
    const waitMs = offsets.size < this.open.length ? PARTIAL_FETCH_WAIT_MS : FETCH_WAIT_MS
    const fetched = await this.fetcher.fetch(offsets, waitMs, signal)
    this.isFetching = false
    return fetched
  }

  /** A lane that the program does not read from is not fetched, and its lag would seem to stand still. */
  private async watchLag(): Promise<never> {
    for (;;) {
      const before = this.open.map((lane) => ({ lane, offset: lane.fetchOffset }))
      await sleep(LAG_REFRESH_MS, this.context.signal)
      for (const { lane, offset } of before) {
        if (lane.waitingBytes > 0 && lane.fetchOffset === offset)
          await this.fetcher.refreshEnd(lane.partition).catch(() => {})
      }
    }
  }
}
