import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { BatchBuilder, NO_PRODUCER } from '../../../src/kafka/batch-builder.ts'
import { RecordCursor } from '../../../src/kafka/record-cursor.ts'
import { drain, encoded } from '../../support/kafka-records.ts'

function batchOf(records, baseOffset, compression = 'none') {
  const builder = new BatchBuilder(Buffer.alloc(2 ** 20))
  const run = Buffer.concat(records.map(({ key, value }) => encoded(key, value)))
  expect(builder.take(run, 0, run.length)).toBe(run.length)
  const batch = Buffer.from(builder.finish(compression, NO_PRODUCER, 0, 1_700_000_000_000))
  batch.writeBigInt64BE(BigInt(baseOffset))
  return batch
}

// The lengths straddle the sizes at which a varint grows.
const value = fc.oneof(
  fc.uint8Array({ maxLength: 70, size: 'max' }),
  fc.integer({ min: 8180, max: 8200 }).map((length) => new Uint8Array(length).fill(10)),
)
const records = fc.array(fc.record({ key: fc.uint8Array({ maxLength: 70 }), value }), {
  minLength: 1,
  maxLength: 70,
  size: 'max',
})
const batches = fc.array(fc.record({ records, compression: fc.constantFrom('none', 'gzip', 'snappy', 'lz4') }), {
  minLength: 1,
  maxLength: 4,
})

test('a fetch that starts and ends anywhere gives the records of its whole batches from the wanted offset', async () => {
  await fc.assert(
    fc.property(batches, fc.constantFrom(0, 2 ** 40), fc.nat(80), fc.nat(3000), (log, base, skip, cut) => {
      let offset = base
      let size = 0
      const built = log.map(({ records, compression }) => {
        const bytes = batchOf(records, offset, compression)
        const expected = records.map((record) => ({ offset: offset++, hex: Buffer.from(record.value).toString('hex') }))
        size += bytes.length
        return { bytes, expected, end: size }
      })
      const kept = Math.max(0, size - cut)
      const cursor = new RecordCursor(Buffer.concat(built.map(({ bytes }) => bytes)).subarray(0, kept), base + skip)
      const whole = built.filter(({ end }) => end <= kept).flatMap(({ expected }) => expected)
      expect(drain(cursor).map(({ offset, value }) => ({ offset, hex: value.toString('hex') }))).toEqual(
        whole.slice(skip),
      )
      expect(cursor.endOffset).toBe(base + Math.max(skip, whole.length))
    }),
    { numRuns: 60 },
  )
})

test('a batch with any bit flipped after its checksum is refused', async () => {
  const batch = batchOf([{ key: 'k', value: 'some value' }], 5)
  await fc.assert(
    fc.property(fc.integer({ min: 17, max: batch.length - 1 }), fc.nat(7), (at, bit) => {
      const damaged = Buffer.from(batch)
      damaged[at] ^= 1 << bit
      expect(() => drain(new RecordCursor(damaged, 5))).toThrow('offset 5 fails its checksum')
    }),
  )
})

test.each([
  ['stops before the record that would overflow it', 300, 50, 3],
  ['takes a first record of any size, and no more', 100, 500, 1],
  ['stops at the records that it can number', 2 ** 20, 1, 8192],
])('a builder %s', (_, batchBytes, valueBytes, count) => {
  const builder = new BatchBuilder(Buffer.alloc(batchBytes))
  const record = encoded('key', 'x'.repeat(valueBytes))
  const run = Buffer.concat(new Array(9000).fill(record))
  expect(builder.take(run, 0, run.length)).toBe(count * record.length)
  const records = drain(new RecordCursor(builder.finish('none', NO_PRODUCER, 0, 0), 0))
  expect(records.map(({ offset, value }) => [offset, value.length])).toEqual(
    Array.from({ length: count }, (_, offset) => [offset, valueBytes]),
  )
})
