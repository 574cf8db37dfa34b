import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { encodeRecords } from '../../../src/kafka/record-encoder.ts'
import { decodeRow, decodeRowId, rowEncoder } from '../../../src/sinks/kafka/row-json.ts'

const table = [
  { name: 'a "b"\n', type: 'text' },
  { name: 'c', type: 'double' },
]
const row = fc.record({
  partition: fc.nat(1023),
  seq: fc.maxSafeNat(),
  values: fc.tuple(
    fc.string({ unit: 'binary' }),
    fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0),
  ),
})
const jsonOf = ({ partition, seq, values }) =>
  Buffer.from(JSON.stringify({ partition, seq, [table[0].name]: values[0], c: values[1] }))

test('each row becomes one record of plain JSON, and reads back whole or as its id', async () => {
  await fc.assert(
    fc.property(fc.array(row), (rows) => {
      expect(rowEncoder(table)(rows).equals(encodeRecords(rows.map(jsonOf)))).toBe(true)
      for (const each of rows) {
        const json = jsonOf(each)
        expect(decodeRow(json, 0, json.length, table)).toEqual(each)
        expect(decodeRowId(json, 0)).toEqual({ partition: each.partition, seq: each.seq })
      }
    }),
  )
})

test('a record from another writer is refused, not misread', () => {
  expect(() => decodeRowId(Buffer.from('{"seq":1,"partition":0}'), 0)).toThrow('does not start with its id')
})
