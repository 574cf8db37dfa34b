import { type Connection, createAPI, type Reader } from '@platformatic/kafka'
import { fetchV12, listOffsetsV5 } from '@platformatic/kafka/apis'
import type { Endpoint } from '../model/endpoint.ts'
import { InputError } from '../model/errors.ts'
import { retry } from '../model/time.ts'
import { isUsersToFix } from './connect.ts'
import { BrokerRefusal } from './protocol-error.ts'
import { type AbortedTransaction, RecordCursor } from './record-cursor.ts'
import { GIVE_UP_MS, RETRY_PAUSE_MS, TopicLinks } from './topic-links.ts'

export const DEFAULT_FETCH_BYTES = 2 ** 20
const RESPONSE_BYTES = 8 * 2 ** 20
const READ_COMMITTED = 1
const NO_SESSION_EPOCH = -1
const OFFSET_OUT_OF_RANGE = 1
const EARLIEST = -2n
const LATEST = -1n
// A fetch ends when its slowest leader answers, and an idle one would hold back the others' records.
const SHARED_WAIT_MS = 10

export interface Fetched {
  partition: number
  /** It starts after the offset that was asked for if retention has deleted that. */
  records: RecordCursor
}

interface PartitionData {
  partition: number
  errorCode: number
  stableEnd: number
  aborted: AbortedTransaction[]
  batches: Buffer
}

/** Unlike the library's parser, this leaves the batches as bytes. */
function parseResponse(_id: number, _key: number, _version: number, reader: Reader): PartitionData[] {
  const errorCode = reader.skip(4).readInt16()
  if (errorCode !== 0) throw new Error(`Kafka refused a fetch with error ${errorCode}`)
  const readPartition = (): PartitionData => ({
    partition: reader.readInt32(),
    errorCode: reader.readInt16(),
    // The high watermark, the log's start and the preferred replica are passed over.
    stableEnd: Number(reader.skip(8).readInt64()),
    aborted: reader
      .skip(8)
      .readArray(() => ({ producerId: reader.readInt64(), firstOffset: Number(reader.readInt64()) })),
    batches: reader.skip(4).readBytes(),
  })
  const readTopic = (): PartitionData[] => {
    reader.readString()
    return reader.readArray(readPartition)
  }
  return reader.skip(4).readArray(readTopic).flat()
}

const api = createAPI<Parameters<typeof fetchV12.createRequest>, PartitionData[]>(
  1,
  12,
  fetchV12.createRequest,
  parseResponse,
)

/** Reads one topic's committed records from given offsets, through broker restarts and leader changes. */
export class Fetcher implements AsyncDisposable {
  /** By partition, the offset after the last record, when Kafka last told. */
  readonly ends = new Map<number, number>()
  private readonly links: TopicLinks
  private isStale = true
  private turn = 0

  constructor(
    broker: Endpoint,
    private readonly topic: string,
    private readonly partitionBytes: number = DEFAULT_FETCH_BYTES,
  ) {
    this.links = new TopicLinks(broker, topic)
  }

  /** Known once Kafka has answered. */
  get topicId(): string | undefined {
    return this.links.topicId
  }

  /** Takes the next offset of each wanted partition. Waits up to `waitMs` for a record, and may give none. */
  fetch(offsets: ReadonlyMap<number, number>, waitMs: number, signal: AbortSignal): Promise<Fetched[]> {
    const attempt = async (): Promise<Fetched[]> => {
      if (this.isStale) await this.links.refresh()
      this.isStale = true
      const leaders = new Set([...offsets.keys()].map((partition) => this.links.leaders[partition]))
      const eachMs = leaders.size > 1 ? Math.min(waitMs, SHARED_WAIT_MS) : waitMs
      const fetched = await Promise.all([...leaders].map((leader) => this.fetchFrom(leader, offsets, eachMs)))
      this.isStale = false
      return fetched.flat()
    }
    return retry(attempt, {
      ms: GIVE_UP_MS,
      pauseMs: RETRY_PAUSE_MS,
      failure: `Kafka answered no fetch of ${this.topic}`,
      signal,
      isFinal: (error) => isUsersToFix(error) || (error instanceof BrokerRefusal && !error.isRetriable),
    })
  }

  /** By partition, the offset after the last record. It waits for a topic that does not exist yet. */
  presentEnds(signal: AbortSignal): Promise<number[]> {
    const attempt = async (): Promise<number[]> => {
      await this.links.refresh()
      return Promise.all(this.links.leaders.map((_, partition) => this.offsetAt(partition, LATEST)))
    }
    return retry(attempt, {
      ms: GIVE_UP_MS,
      failure: `The topic ${this.topic} was not found`,
      signal,
      isFinal: isUsersToFix,
    })
  }

  /** One attempt to bring `ends` up to date for a partition that is not being fetched. */
  async refreshEnd(partition: number): Promise<void> {
    this.ends.set(partition, await this.offsetAt(partition, LATEST))
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.links[Symbol.asyncDispose]()
  }

  private async fetchFrom(
    leader: Connection | undefined,
    offsets: ReadonlyMap<number, number>,
    waitMs: number,
  ): Promise<Fetched[]> {
    if (!leader) throw new Error(`${this.topic} has fewer partitions than were asked for`)
    const wanted = [...offsets]
      .filter(([partition]) => this.links.leaders[partition] === leader)
      .map(([partition, offset]) => ({
        partition,
        fetchOffset: BigInt(offset),
        currentLeaderEpoch: -1,
        lastFetchedEpoch: -1,
        partitionMaxBytes: this.partitionBytes,
      }))
    // The broker fills a response in order, and only its first batch may exceed the limits. So partitions take turns.
    const first = this.turn++ % wanted.length
    const topics = [{ topicId: this.topic, partitions: [...wanted.slice(first), ...wanted.slice(0, first)] }]
    const maxBytes = Math.max(RESPONSE_BYTES, this.partitionBytes)
    const response = await this.links.ask(leader, (connection) =>
      api.async(connection, waitMs, 1, maxBytes, READ_COMMITTED, 0, NO_SESSION_EPOCH, topics, [], ''),
    )
    const fetched: Fetched[] = []
    for (const { partition, errorCode, stableEnd, aborted, batches } of response) {
      const offset = offsets.get(partition) ?? 0
      if (errorCode === OFFSET_OUT_OF_RANGE) {
        fetched.push({ partition, records: await this.skipDeleted(partition, offset) })
        continue
      }
      if (errorCode !== 0) throw new BrokerRefusal(errorCode, this.topic, partition)
      this.ends.set(partition, stableEnd)
      const records = new RecordCursor(batches, offset, aborted)
      if (records.endOffset > offset) fetched.push({ partition, records })
    }
    return fetched
  }

  private async skipDeleted(partition: number, offset: number): Promise<RecordCursor> {
    const start = await this.offsetAt(partition, EARLIEST)
    if (start > offset) return new RecordCursor(Buffer.alloc(0), start)
    throw new InputError(
      `Partition ${partition} of ${this.topic} ends before offset ${offset}, where reading was to go on. ` +
        'Kafka has lost records, or the topic was made again. Use a new group, or reset its offsets.',
    )
  }

  private async offsetAt(partition: number, timestamp: bigint): Promise<number> {
    const leader = this.links.leaders[partition]
    if (!leader) throw new Error(`${this.topic}, partition ${partition}, has no leader`)
    const wanted = [
      { name: this.topic, partitions: [{ partitionIndex: partition, currentLeaderEpoch: -1, timestamp }] },
    ]
    const { topics } = await this.links.ask(leader, (connection) =>
      listOffsetsV5.api.async(connection, -1, READ_COMMITTED, wanted),
    )
    return Number(topics[0]?.partitions[0]?.offset)
  }
}
