import { Fetcher } from '../../src/kafka/fetcher.ts'
import { encodeRecords } from '../../src/kafka/record-encoder.ts'
import { never } from './test-servers.ts'

export function drain(cursor) {
  const records = []
  while (cursor.next())
    records.push({
      offset: cursor.offset,
      value: Buffer.from(cursor.buffer.subarray(cursor.valueStart, cursor.valueEnd)),
    })
  return records
}

/** Reads one partition from `from` to `end` with the batch codec. */
export async function fetchRange(broker, topic, { from = 0, end, partition = 0, fetchBytes = undefined }) {
  await using fetcher = new Fetcher(broker, topic, fetchBytes)
  const records = []
  for (let offset = from; offset < end;) {
    for (const { records: cursor } of await fetcher.fetch(new Map([[partition, offset]]), 100, never)) {
      for (const record of drain(cursor)) records.push(record)
      offset = cursor.endOffset
    }
  }
  return records
}

export const encoded = (key, value) => encodeRecords([Buffer.from(value)], Buffer.from(key))
