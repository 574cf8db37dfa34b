import { Fetcher } from '../../kafka/fetcher.ts'
import { readCopies } from '../../kafka/read-copies.ts'
import { encodeRecords } from '../../kafka/record-encoder.ts'
import { type CopiedRow, formatCopy } from '../../model/copied-row.ts'
import type { Endpoint } from '../../model/endpoint.ts'
import { InputError } from '../../model/errors.ts'
import { unlessAborted } from '../../model/time.ts'
import type { OpenTopic } from '../open-outputs.ts'
import type { Area } from './areas.ts'
import type { CopyTopics, DEAD, ReadCopies } from './reflow.ts'

const FETCH_WAIT_MS = 100
// Each copy becomes an object, and From is committed a fetch at a time.
const FETCH_BYTES = 2 ** 18

/** Reflow's topics in Kafka. It reads with connections of its own, and writes with the adapter's. */
export class KafkaCopyTopics implements CopyTopics, AsyncDisposable {
  readonly names: readonly string[]
  private readonly topics: readonly [OpenTopic, OpenTopic, OpenTopic]
  private readonly fetchers: readonly [Fetcher, Fetcher]

  constructor(broker: Endpoint, topics: readonly OpenTopic[]) {
    this.topics = topics as typeof this.topics
    const [a, b] = this.topics
    this.names = topics.map(({ name }) => name)
    this.fetchers = [new Fetcher(broker, a.name, FETCH_BYTES), new Fetcher(broker, b.name, FETCH_BYTES)]
  }

  async append(topic: Area | typeof DEAD, copies: readonly CopiedRow[]): Promise<void> {
    const { name, partitions, producer } = this.topics[topic]
    for (const copy of copies) {
      // In another partition, it could belong to a member that has finished.
      if (copy.partition >= partitions)
        throw new InputError(`${name} has ${partitions} partitions, and needs as many as the input. Add some.`)
      producer.append(copy.partition, encodeRecords([Buffer.from(formatCopy(copy))]))
    }
    await producer.deliver()
  }

  async ends(area: Area, signal: AbortSignal): Promise<number[]> {
    await unlessAborted(this.topics[area].producer.deliver(), signal)
    return this.fetchers[area].presentEnds(signal)
  }

  async read(area: Area, offsets: ReadonlyMap<number, number>, signal: AbortSignal): Promise<ReadCopies[]> {
    const fetched = await this.fetchers[area].fetch(offsets, FETCH_WAIT_MS, signal)
    const { name } = this.topics[area]
    return fetched.map(({ partition, records }) => ({
      partition,
      copies: readCopies(records, name),
      startOffset: records.startOffset,
      endOffset: records.endOffset,
    }))
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all(this.fetchers.map((fetcher) => fetcher[Symbol.asyncDispose]()))
  }
}
