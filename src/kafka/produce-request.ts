import { type Connection, createAPI, type ResponseError, Writer } from '@platformatic/kafka'
import { produceV9 } from '@platformatic/kafka/apis'
import type { Acks } from '../model/settings.ts'

export interface PartitionBatch {
  partition: number
  bytes: Buffer
}

const BROKER_TIMEOUT_MS = 25_000
const acksField: Record<Acks, number> = { all: -1, 1: 1, 0: 0 }

function createRequest(topic: string, acks: Acks, batches: PartitionBatch[]): Writer {
  const writer = Writer.create()
    .appendString(null)
    .appendInt16(acksField[acks])
    .appendInt32(BROKER_TIMEOUT_MS)
    .appendArray([topic], (topicWriter) =>
      topicWriter
        .appendString(topic)
        .appendArray(batches, (entry, { partition, bytes }) => entry.appendInt32(partition).appendBytes(bytes)),
    )
    .appendTaggedFields()
  writer.context.noResponse = acks === '0'
  return writer
}

const api = createAPI<Parameters<typeof createRequest>, produceV9.ProduceResponse>(
  0,
  9,
  createRequest,
  produceV9.parseResponse,
)

/** Sends batches that are already encoded. Gives the error code of each partition that was refused. */
export async function produce(
  connection: Connection,
  topic: string,
  acks: Acks,
  batches: PartitionBatch[],
): Promise<Map<number, number>> {
  try {
    await api.async(connection, topic, acks, batches)
    return new Map()
  } catch (error) {
    const response = (error as ResponseError).response as produceV9.ProduceResponse | undefined
    if (!response) throw error
    const results = response.responses.flatMap(({ partitionResponses }) => partitionResponses)
    return new Map(results.filter(({ errorCode }) => errorCode !== 0).map(({ index, errorCode }) => [index, errorCode]))
  }
}
