import { createTopic, deleteTopic, describeCluster, endOffsets, ensureTopic } from '../../kafka/admin.ts'
import { Fetcher } from '../../kafka/fetcher.ts'
import { Producer } from '../../kafka/producer.ts'
import type { Endpoint } from '../../model/endpoint.ts'
import { InputError } from '../../model/errors.ts'
import type { Row, RowId, Table } from '../../model/row.ts'
import type { Inspection, Place, Sink, Writer } from '../../model/sink.ts'
import { unlessAborted } from '../../model/time.ts'
import { decodeRow, decodeRowId, rowEncoder } from './row-json.ts'
import { TopicReader } from './topic-reader.ts'

const FETCH_WAIT_MS = 100
/** Those that bear on a trial. The rest would put the cluster's paths and host names in a stored run. */
const RECORDED_SETTINGS = [
  ...['default.replication.factor', 'min.insync.replicas', 'unclean.leader.election.enable', 'delete.topic.enable'],
  ...['compression.type', 'log.flush.interval.messages', 'num.io.threads', 'num.network.threads'],
]

/** A result topic with one JSON object a row. */
export const kafkaSink: Sink = {
  polled: false,

  async inspect(endpoint: Endpoint): Promise<Inspection> {
    const { brokers, settings } = await describeCluster(endpoint)
    const recorded = Object.entries(settings).filter(([name]) => RECORDED_SETTINGS.includes(name))
    return { endpoint, version: null, settings: { brokers: String(brokers), ...Object.fromEntries(recorded) } }
  },

  create: ({ endpoint, name, partitions, topicOptions }: Place, signal: AbortSignal) =>
    createTopic(endpoint, name, partitions, signal, topicOptions),

  async ensure({ endpoint, name, partitions }: Place, signal: AbortSignal): Promise<void> {
    const found = await ensureTopic(endpoint, name, partitions, signal)
    if (found < partitions) throw new InputError(`The topic ${name} needs ${partitions} partitions, and has ${found}.`)
  },

  drop: ({ endpoint, name }: Place, signal: AbortSignal) => unlessAborted(deleteTopic(endpoint, name), signal),

  async writer({ endpoint, name, table }: Place): Promise<Writer> {
    const producer = await Producer.open({ broker: endpoint, topic: name })
    const encode = rowEncoder(table)
    return {
      async write(rows: readonly Row[], signal: AbortSignal): Promise<void> {
        for (const [partition, own] of Map.groupBy(rows, (row) => row.partition))
          producer.append(partition, encode(own))
        await unlessAborted(producer.deliver(), signal)
      },
      [Symbol.asyncDispose]: () => producer[Symbol.asyncDispose](),
    }
  },

  reader: async (place: Place) => new TopicReader(place),

  async *watch(place: Place, signal: AbortSignal): AsyncIterable<RowId[]> {
    try {
      yield* rowsUpTo(place, new Array(place.partitions).fill(Number.POSITIVE_INFINITY), decodeRowId, signal)
    } catch (error) {
      if (!signal.aborted) throw error
    }
  },

  async *read(place: Place, signal: AbortSignal): AsyncIterable<Row[]> {
    yield* rowsUpTo(place, await endOffsets(place.endpoint, place.name), decodeRow, signal)
  },
}

async function* rowsUpTo<T>(
  place: Place,
  ends: readonly number[],
  decode: (buffer: Buffer, start: number, end: number, table: Table) => T,
  signal: AbortSignal,
): AsyncIterable<T[]> {
  await using fetcher = new Fetcher(place.endpoint, place.name)
  const offsets = new Map(ends.flatMap((end, partition) => (end > 0 ? [[partition, 0]] : [])))
  while (offsets.size > 0) {
    const rows: T[] = []
    for (const { partition, records } of await fetcher.fetch(offsets, FETCH_WAIT_MS, signal)) {
      while (records.next()) rows.push(decode(records.buffer, records.valueStart, records.valueEnd, place.table))
      if (records.endOffset < (ends[partition] ?? 0)) offsets.set(partition, records.endOffset)
      else offsets.delete(partition)
    }
    yield rows
  }
}
