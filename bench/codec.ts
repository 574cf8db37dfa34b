import { randomBytes } from 'node:crypto'
import { createRecordsBatch, Reader, readRecordsBatch } from '@platformatic/kafka'
import { Bench } from 'tinybench'
import { BatchBuilder, NO_PRODUCER } from '../dist/kafka/batch-builder.js'
import { RecordCursor } from '../dist/kafka/record-cursor.js'
import { encodeRecord } from '../dist/kafka/record-encoder.js'
import { printRatio } from './figures.ts'

const RECORDS = 500
const KEY_BYTES = 6

/** The batch codec against the client library's own, on one batch in memory. */
export async function benchCodec(): Promise<void> {
  for (const valueBytes of [100, 400]) {
    const records = Array.from({ length: RECORDS }, () => randomBytes(KEY_BYTES + valueBytes))
    const messages = records.map((bytes) => ({
      topic: 't',
      key: bytes.subarray(0, KEY_BYTES),
      value: bytes.subarray(KEY_BYTES),
      timestamp: 1n,
    }))
    const run = Buffer.alloc(2 ** 18)
    const scratch = Buffer.alloc(2 ** 18)
    const encode = (): Buffer => {
      const builder = new BatchBuilder(scratch)
      builder.take(
        run,
        0,
        messages.reduce((at, { key, value }) => encodeRecord(run, at, key, value), 0),
      )
      return builder.finish('none', NO_PRODUCER, 0, 1)
    }
    const batch = Buffer.from(encode())
    const decode = (): number => {
      let bytes = 0
      for (const cursor = new RecordCursor(batch, 0); cursor.next();) bytes += cursor.valueEnd - cursor.valueStart
      return bytes
    }
    const pairs = {
      Encode: [encode, () => createRecordsBatch(messages).buffer],
      Decode: [decode, () => readRecordsBatch(Reader.from(batch))],
    } as const
    for (const [name, [ours, theirs]] of Object.entries(pairs)) {
      const tasks = await new Bench({ time: 700, throws: true }).add('ours', ours).add('theirs', theirs).run()
      const [our = 0, their = 0] = tasks.map(({ result }) =>
        'throughput' in result ? result.throughput.p50 * RECORDS : 0,
      )
      printRatio(`${name} ${valueBytes} B, records/s`, our, '@platformatic/kafka', their)
    }
  }
}
