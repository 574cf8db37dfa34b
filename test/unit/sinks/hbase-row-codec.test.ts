import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { decodeKey, decodeValues, encodeKey, encodeValues } from '../../../src/sinks/hbase/row-codec.ts'

const id = fc.record({ partition: fc.nat(1023), seq: fc.maxSafeNat() }, { noNullPrototype: true })
const cell = fc.oneof(
  fc.tuple(fc.constant('text'), fc.string({ unit: 'binary' })),
  fc.tuple(fc.constant('integer'), fc.maxSafeInteger()),
  fc.tuple(fc.constant('double'), fc.double()),
)
const tableOf = (types) => types.map((type, at) => ({ name: `c${at}`, type }))

test('a key gives back its id, and keys sort as their ids do', async () => {
  await fc.assert(
    fc.property(id, id, (a, b) => {
      expect(decodeKey(encodeKey(a))).toEqual(a)
      expect(encodeKey(a).compare(encodeKey(b))).toBe(Math.sign(a.partition - b.partition || a.seq - b.seq))
    }),
  )
})

test('values come back bit for bit', async () => {
  await fc.assert(
    fc.property(fc.array(cell), (cells) => {
      const [table, values] = [tableOf(cells.map(([type]) => type)), cells.map(([, value]) => value)]
      expect(decodeValues(encodeValues(values, table), table)).toEqual(values)
    }),
  )
})

test('the bytes are those that docs/stores.md gives', () => {
  expect(encodeKey({ partition: 1, seq: 258 }).toString('hex')).toBe('000000010000000000000102')
  const bytes = encodeValues(['é', -2, 0.5], tableOf(['text', 'integer', 'double']))
  expect(bytes.toString('hex')).toBe(['00000002c3a9', 'fffffffffffffffe', '3fe0000000000000'].join(''))
})

test('a cell that is too short or too long is refused', () => {
  const table = tableOf(['text'])
  const bytes = encodeValues(['cow'], table)
  expect(() => decodeValues(bytes.subarray(0, -1), table)).toThrow('has 6 bytes, and its columns take 7')
  expect(() => decodeValues(Buffer.concat([bytes, bytes]), table)).toThrow('has 14 bytes')
})
