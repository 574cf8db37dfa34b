import { setMaxListeners } from 'node:events'
import type { Connection } from '@platformatic/kafka'
import { initProducerIdV4 } from '@platformatic/kafka/apis'
import { endOfInput } from '../model/end-of-input.ts'
import type { Endpoint } from '../model/endpoint.ts'
import { DeadlineError, messageOf } from '../model/errors.ts'
import type { Acks, Compression } from '../model/settings.ts'
import { nowMs, retry, sleep } from '../model/time.ts'
import { Wakeup } from '../model/wakeup.ts'
import { BatchBuilder, NO_PRODUCER, type ProducerIdentity } from './batch-builder.ts'
import { isUsersToFix } from './connect.ts'
import { produce } from './produce-request.ts'
import { BrokerRefusal, DUPLICATE_SEQUENCE, OUT_OF_ORDER_SEQUENCE } from './protocol-error.ts'
import { encodeRecords } from './record-encoder.ts'
import { BATCHES_REMEMBERED, SendWindow, type Sequenced } from './send-window.ts'
import { GIVE_UP_MS, RETRY_PAUSE_MS, TopicLinks } from './topic-links.ts'

export interface ProducerOptions {
  broker: Endpoint
  topic: string
  /** Only `all`, the default, is idempotent, as in Kafka's own client. */
  acks?: Acks
  compression?: Compression
  batchBytes?: number
}

/** Just under what a broker accepts by default. */
export const DEFAULT_BATCH_BYTES = 1_000_000
const REQUEST_BYTES = 2 ** 20

interface Sealed {
  bytes: Buffer
  /** Reused once the batch is acknowledged. */
  scratch: Buffer
  plainSize: number
}

interface Lane {
  partition: number
  open: BatchBuilder | undefined
  /** Whether the open batch should go as soon as it can, full or not. */
  flushing: boolean
  window: SendWindow<Sealed>
}

type Flight = { lane: Lane; sent: Sequenced<Sealed> }[]

/** Sends records to one topic, in order within each partition, through broker restarts and leader changes. */
export class Producer implements AsyncDisposable {
  /** Of sealed batches that are not yet acknowledged. The caller bounds it, with `until`. */
  queuedBytes = 0
  private readonly lanes: Lane[]
  private readonly requestsInFlight = new WeakMap<Connection, number>()
  private readonly spare: Buffer[] = []
  private readonly responses = new Wakeup()
  private readonly ended = new AbortController()
  private firstLane = 0
  private reconnecting = false
  private failingSinceMs: number | undefined

  private constructor(
    private readonly options: Required<ProducerOptions>,
    private readonly links: TopicLinks,
    private readonly identity: ProducerIdentity,
  ) {
    setMaxListeners(0, this.ended.signal)
    this.lanes = links.leaders.map((_, partition) => ({
      partition,
      open: undefined,
      flushing: false,
      window: new SendWindow(identity !== NO_PRODUCER),
    }))
  }

  static async open(given: ProducerOptions, signal?: AbortSignal): Promise<Producer> {
    const options = { acks: 'all', compression: 'none', batchBytes: DEFAULT_BATCH_BYTES, ...given } as const
    const links = new TopicLinks(options.broker, options.topic)
    const identify = async (): Promise<ProducerIdentity> => {
      await links.refresh()
      if (options.acks !== 'all') return NO_PRODUCER
      const granted = await initProducerIdV4.api.async(links.leaders[0] as Connection, null, 60_000, -1n, -1)
      return { id: granted.producerId, epoch: granted.producerEpoch }
    }
    try {
      const failure = `Kafka did not accept a producer for ${options.topic}`
      return new Producer(
        options,
        links,
        await retry(identify, { ms: 30_000, pauseMs: RETRY_PAUSE_MS, failure, signal, isFinal: isUsersToFix }),
      )
    } catch (error) {
      await links[Symbol.asyncDispose]()
      throw error
    }
  }

  get acknowledgedRecords(): number {
    return this.lanes.reduce((sum, { window }) => sum + window.acknowledged, 0)
  }

  /** Of part-filled batches, beyond the one that a single partition may have. */
  get extraOpenBytes(): number {
    const openBytes = this.lanes.reduce((sum, { open }) => sum + (open?.size ?? 0), 0)
    return Math.max(0, openBytes - this.options.batchBytes)
  }

  /** Copies the records that `encodeRecord` wrote at [start, end) of `source`. A full batch goes by itself. */
  append(partition: number, source: Uint8Array, start = 0, end = source.length): void {
    const lane = this.lanes[partition]
    if (!lane) throw new Error(`${this.options.topic} has no partition ${partition}.`)
    for (let at = start; at < end;) {
      lane.open ??= new BatchBuilder(this.spare.pop() ?? Buffer.allocUnsafe(this.options.batchBytes))
      at = lane.open.take(source, at, end)
      if (at === end) return
      this.seal(lane, lane.open)
      this.send()
    }
  }

  /** Sends part-filled batches too. One that must wait its turn goes on filling. */
  flush(): void {
    this.ended.signal.throwIfAborted()
    for (const lane of this.lanes) lane.flushing = lane.open !== undefined
    this.send()
  }

  /** Flushes, and resolves once everything appended so far is acknowledged. */
  async deliver(): Promise<void> {
    const targets = this.lanes.map(({ window, open }) => ({ window, records: window.added + (open?.count ?? 0) }))
    this.flush()
    await this.until(() => targets.every(({ window, records }) => window.acknowledged >= records))
  }

  /** Ends every partition in this producer's name, after all that it was given. */
  async endInput(name: string): Promise<void> {
    await this.deliver()
    const { key, value } = endOfInput(name)
    for (const { partition } of this.lanes) this.append(partition, encodeRecords([value], key))
    await this.deliver()
  }

  /** Tests the condition after each response. Rejects if the producer has failed. */
  until(condition: () => boolean): Promise<void> {
    return this.responses.until(condition, this.ended.signal)
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.ended.abort(new Error('The producer is closed.'))
    await this.links[Symbol.asyncDispose]()
  }

  private seal(lane: Lane, builder: BatchBuilder): void {
    const bytes = builder.finish(this.options.compression, this.identity, lane.window.nextSequence, Date.now())
    lane.window.add({ bytes, scratch: builder.buffer, plainSize: builder.size }, builder.count)
    lane.open = undefined
    lane.flushing = false
    this.queuedBytes += builder.size
  }

  private send(): void {
    if (this.reconnecting || this.ended.signal.aborted) return
    for (const leader of new Set(this.links.leaders)) {
      while ((this.requestsInFlight.get(leader) ?? 0) < BATCHES_REMEMBERED) {
        const flight = this.board(leader)
        if (flight.length === 0) break
        void this.fly(leader, flight)
      }
    }
  }

  /** A request holds one batch a partition. Partitions take turns to go first, so that none starves. */
  private board(leader: Connection): Flight {
    const flight: Flight = []
    let bytes = 0
    for (let turn = 0; turn < this.lanes.length && bytes < REQUEST_BYTES; turn++) {
      const lane = this.lanes[this.firstLane] as Lane
      this.firstLane = (this.firstLane + 1) % this.lanes.length
      if (this.links.leaders[lane.partition] !== leader) continue
      if (lane.open && lane.flushing && lane.window.isIdle) this.seal(lane, lane.open)
      const sent = lane.window.take()
      if (!sent) continue
      flight.push({ lane, sent })
      bytes += sent.batch.bytes.length
    }
    return flight
  }

  private async fly(leader: Connection, flight: Flight): Promise<void> {
    const { topic, acks } = this.options
    const count = (change: number): unknown =>
      this.requestsInFlight.set(leader, (this.requestsInFlight.get(leader) ?? 0) + change)
    const batches = flight.map(({ lane, sent }) => ({ partition: lane.partition, bytes: sent.batch.bytes }))
    count(1)
    try {
      const refusals = await this.links.ask(leader, (connection) => produce(connection, topic, acks, batches))
      for (const { lane, sent } of flight) this.land(lane, sent, refusals.get(lane.partition))
    } catch (error) {
      for (const { lane, sent } of flight) lane.window.fail(sent)
      void this.reconnect(error)
    }
    count(-1)
    this.send()
    this.responses.wake()
  }

  private land({ window, partition }: Lane, sent: Sequenced<Sealed>, errorCode: number | undefined): void {
    if (errorCode === undefined || errorCode === DUPLICATE_SEQUENCE) {
      for (const { plainSize, scratch } of window.acknowledge(sent)) {
        this.queuedBytes -= plainSize
        if (scratch.length === this.options.batchBytes) this.spare.push(scratch)
      }
      this.failingSinceMs = undefined
      return
    }
    const refusal = new BrokerRefusal(errorCode, this.options.topic, partition)
    let isCurable = refusal.isRetriable
    if (errorCode === OUT_OF_ORDER_SEQUENCE) isCurable = window.refuseAsOutOfOrder(sent)
    else window.fail(sent)
    if (isCurable) void this.reconnect(refusal)
    else this.ended.abort(refusal)
  }

  private async reconnect(cause: unknown): Promise<void> {
    if (this.reconnecting) return
    this.reconnecting = true
    this.failingSinceMs ??= nowMs()
    const { signal } = this.ended
    const ms = this.failingSinceMs + GIVE_UP_MS - nowMs()
    const failure = `Kafka took no records for ${this.options.topic}`
    try {
      if (ms <= 0) throw new DeadlineError(`${failure} within ${GIVE_UP_MS / 1000} s: ${messageOf(cause)}`)
      await sleep(RETRY_PAUSE_MS, signal)
      await retry(() => this.links.refresh(), { ms, pauseMs: RETRY_PAUSE_MS, failure, signal, isFinal: isUsersToFix })
      this.reconnecting = false
      this.send()
    } catch (error) {
      this.ended.abort(error)
    }
  }
}
