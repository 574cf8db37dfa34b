import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { FrameSplitter } from '../../../src/adapter/frame-splitter.ts'
import { FramedInput } from '../../../src/adapter/framed-input.ts'
import { MarkReader } from '../../../src/adapter/marked-lines.ts'
import { BatchBuilder, NO_PRODUCER } from '../../../src/kafka/batch-builder.ts'
import { RecordCursor } from '../../../src/kafka/record-cursor.ts'
import { RecordRun } from '../../../src/kafka/record-run.ts'
import { framings } from '../../../src/model/program.ts'

const cursorOver = (offset, value) => ({
  buffer: Buffer.concat([Buffer.from('\n'), value, Buffer.from('\n')]),
  offset,
  valueStart: 1,
  valueEnd: 1 + value.length,
})
const bytes = (min) =>
  fc.oneof(
    { weight: 9, arbitrary: fc.uint8Array({ min }) },
    { weight: 1, arbitrary: fc.constant(new Uint8Array(300_000).fill(200)) },
  )
const textOf = (value) => Buffer.from(value).toString('latin1')

function framed(records, format) {
  const written = []
  const input = new FramedInput({ topic: 'in', isMarked: false, maxRecordBytes: 1e6, ...format }, (each) =>
    written.push(each),
  )
  for (const [partition, offset, value] of records) input.add(partition, cursorOver(offset, Buffer.from(value)))
  input.flush()
  return Buffer.concat(written)
}

test.each([
  ['lines', false, 'ab\n'],
  ['lines', true, '3:41\tab\n'],
  ['length', false, '\0\0\0\x02ab'],
  ['length', true, '\0\0\0\x073:41\tab'],
])('with framing %s and marks %s a program reads %j', (framing, isMarked, expected) => {
  expect(textOf(framed([[3, 41, 'ab']], { framing, isMarked }))).toBe(expected)
})

test.each(framings)('marked records survive framing by %s, however the stream is cut', async (framing) => {
  const record = fc.tuple(fc.nat(1023), fc.maxSafeNat(), bytes(framing === 'lines' ? 11 : 0))
  const cuts = fc.array(fc.integer({ min: 1, max: 40 }), { maxLength: 30 })
  await fc.assert(
    fc.property(fc.array(record, { maxLength: 6 }), cuts, (records, sizes) => {
      let rest = framed(records, { framing, isMarked: true })
      const mark = new MarkReader()
      const read = []
      const splitter = new FrameSplitter(framing, 1e6, (buffer, start, end) => {
        const value = buffer.toString('latin1', mark.read(buffer, start, end), end)
        read.push([mark.partition, mark.offset, value])
      })
      while (rest.length > 0) {
        const size = sizes.pop() ?? 65_536
        splitter.push(rest.subarray(0, size))
        rest = rest.subarray(size)
      }
      splitter.end()
      expect(read).toEqual(records.map(([partition, offset, value]) => [partition, offset, textOf(value)]))
    }),
  )
})

test('a buffer is filled again only once its write has called back', async () => {
  const step = fc.record({ size: fc.integer({ min: 1, max: 120_000 }), flushes: fc.boolean(), drained: fc.nat(2) })
  let reused = 0
  await fc.assert(
    fc.property(fc.array(step, { maxLength: 20, size: 'max' }), (steps) => {
      const [waiting, read, sent, spent] = [[], [], [], new Set()]
      const drain = (count) => {
        for (const { piece, onWritten } of waiting.splice(0, count)) {
          read.push(Buffer.from(piece))
          if (onWritten) spent.add(piece.buffer)
          onWritten?.()
        }
      }
      const format = { topic: 'in', framing: 'lines', isMarked: false, maxRecordBytes: 1e6 }
      const input = new FramedInput(format, (piece, onWritten) => {
        if (spent.has(piece.buffer)) reused++
        waiting.push({ piece, onWritten })
      })
      for (const [offset, { size, flushes, drained }] of steps.entries()) {
        const value = Buffer.alloc(size, 65 + offset)
        sent.push(value, Buffer.from('\n'))
        input.add(0, cursorOver(offset, value))
        if (flushes) input.flush()
        drain(drained)
      }
      input.flush()
      drain(waiting.length)
      expect(Buffer.concat(read).equals(Buffer.concat(sent))).toBe(true)
    }),
  )
  expect(reused).toBeGreaterThan(0)
})

test('a record that holds a newline, or is too long, is refused by its offset', () => {
  expect(() => framed([[2, 41, 'a\nb']], { framing: 'lines' })).toThrow('offset 41 of partition 2 holds a newline')
  expect(() => framed([[2, 41, 'abc']], { framing: 'length', maxRecordBytes: 2 })).toThrow(
    'offset 41 of partition 2 is over the limit of 2 bytes',
  )
})

test('a length over the limit is refused before its bytes come, and so is a record that is cut off', () => {
  const splitter = () => new FrameSplitter('length', 100, expect.unreachable)
  expect(() => splitter().push(Buffer.from('text'))).toThrow('length over the limit of 100 bytes')
  const cut = splitter()
  cut.push(Buffer.from('\0\0\0\x02a'))
  expect(() => cut.end()).toThrow('ends inside a record')
})

test('the mark reader takes exactly what the manual calls a mark', async () => {
  const line = fc.string({ unit: fc.constantFrom('0', '1', ':', ':-1', '1:1', '-', '\t', 'x'), maxLength: 5 })
  await fc.assert(
    fc.property(line, (text) => {
      const match = /^(\d+):(-0*1|\d+)(\t|$)/.exec(text)
      const mark = new MarkReader()
      const read = () => mark.read(Buffer.from(`${text}:1\t`), 0, text.length)
      if (!match) expect(read).toThrow('does not start with a mark')
      else
        expect([read(), mark.partition, mark.offset]).toEqual([match[3] ? match[0].length : -1, +match[1], +match[2]])
    }),
    { numRuns: 2000 },
  )
})

test('a run of output records reaches its partitions unchanged and in order', async () => {
  await fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(1), bytes(0)), { maxLength: 8 }), (records) => {
      const read = []
      const append = (partition, source, start, end) => {
        const batch = new BatchBuilder(Buffer.allocUnsafe(end + 100))
        batch.take(source, start, end)
        const cursor = new RecordCursor(batch.finish('none', NO_PRODUCER, 0, 0), 0)
        while (cursor.next())
          read.push([partition, cursor.buffer.toString('latin1', cursor.valueStart, cursor.valueEnd)])
      }
      const run = new RecordRun({ append })
      for (const [partition, value] of records) run.add(partition, Buffer.from(value), 0, value.length)
      run.handOver()
      expect(read).toEqual(records.map(([partition, value]) => [partition, textOf(value)]))
    }),
  )
})
