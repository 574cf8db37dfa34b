import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { decodeLine, valuesOfLine } from '../../../src/model/line-values.ts'
import { formatRowLine, parseRowLine } from '../../../src/model/row-line.ts'

const table = [
  { name: 'name', type: 'text' },
  { name: 'count', type: 'integer' },
  { name: 'mean', type: 'double' },
]
const double = fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0)
const textOf = (...awkward) =>
  fc.string({ unit: fc.oneof(fc.constantFrom(...awkward), fc.string({ unit: 'grapheme-ascii', maxLength: 1 })) })

test('any row with a seq survives being printed and read back', async () => {
  const text = textOf('\t', '\n', '\r', '\\', 't', 'n', 'é')
  await fc.assert(
    fc.property(fc.nat(), fc.tuple(text, fc.maxSafeInteger(), double), (seq, values) => {
      const line = formatRowLine(seq, values)
      expect(line).not.toContain('\n')
      expect(parseRowLine(line, 3, table)).toEqual({ partition: 3, seq, values })
    }),
  )
})

test('any values survive being printed as CSV and read back', async () => {
  await fc.assert(
    fc.property(fc.tuple(textOf(',', '"', ' ', 'é'), fc.maxSafeInteger(), double), ([name, ...numbers]) => {
      const line = [`"${name.replaceAll('"', '""')}"`, ...numbers].join(',')
      expect(valuesOfLine(line, table, ',')).toEqual([name, ...numbers])
    }),
  )
})

test.each([
  ['a\t2\t0.5\r', '\t'],
  ['  a \t 2 0.5', ' '],
  ['a; 2; 5e-1', ';'],
  ['a||2||.5', '||'],
])('the line %j splits at %j', (line, separator) => {
  expect(valuesOfLine(line, table, separator)).toEqual(['a', 2, 0.5])
})

test('with no separator a row is the whole line', () => {
  expect(valuesOfLine(' a,"b"\t\\t\r', [table[0]])).toEqual([' a,"b"\t\\t\r'])
})

test.each([
  ['a,2', 'has 2 fields, and the columns are name, count, mean'],
  ['a,,1', 'count is "", which is not an integer'],
  ['a,2.5,1', 'count is "2.5", which is not an integer'],
  ['a,2,NaN', 'mean is "NaN", which is not a number'],
  ['"a,2,1', 'quotes do not pair up'],
])('the line %j is refused with its cause', (line, cause) => {
  expect(() => valuesOfLine(line, table, ',')).toThrow(cause)
})

test('a row with a seq and too few fields is refused with its cause', () => {
  expect(() => parseRowLine('5\ta\t2', 0, table)).toThrow('has 3 fields where 4 belong')
})

test('bytes that are not UTF-8 are refused, and a real replacement character is not', () => {
  expect(() => decodeLine(Buffer.from('caf\xe9', 'latin1'))).toThrow('not UTF-8')
  expect(decodeLine(Buffer.from('a\ufffd'))).toBe('a\ufffd')
})
