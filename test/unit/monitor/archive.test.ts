import { readdirSync, readFileSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { ArchiveWriter } from '../../../src/monitor/archive-writer.ts'
import { decodeBlocks, encodeBlock } from '../../../src/workloads/monitoring/archive-format.ts'
import { archivedEvents } from '../../../src/workloads/monitoring/archived-events.ts'
import { scratch } from '../../support/scratch.ts'

const blockOf = (text, nextOffset = 1, stream = 5) => ({ lines: Buffer.from(`${text}\n`), stream, nextOffset })
const blocks = fc.array(fc.tuple(fc.string({ unit: 'grapheme' }), fc.integer({ min: 0, max: 2 ** 47 })), {
  minLength: 1,
})
const decode = (bytes, onTorn = () => {}) => [...decodeBlocks(bytes, 'a.gz', onTorn)]

test('a file cut at any byte, with or without zeros after it, gives every block before the cut', async () => {
  await fc.assert(
    fc.property(blocks, fc.nat(), fc.constantFrom(0, 4096), (parts, seed, zeros) => {
      const written = parts.map(([text, offset]) => blockOf(text, offset))
      const encoded = written.map(encodeBlock)
      const whole = Buffer.concat(encoded)
      expect(gunzipSync(whole)).toEqual(Buffer.concat(written.map(({ lines }) => lines)))
      const left = Buffer.concat([whole.subarray(0, seed % (whole.length + 1)), Buffer.alloc(zeros)])
      let end = 0
      const intact = encoded.filter((bytes) => {
        end += bytes.length
        return bytes.equals(left.subarray(end - bytes.length, end))
      })
      let isTorn = false
      const read = decode(left, () => {
        isTorn = true
      })
      expect(read).toEqual(written.slice(0, intact.length))
      expect(isTorn).toBe(Buffer.concat(intact).length < left.length)
    }),
  )
})

test('damage before the end, a later format and a foreign file are refused', () => {
  const two = () => Buffer.concat([blockOf('first'), blockOf('second')].map(encodeBlock))
  expect(() => decode(two().fill(255, 34, 35))).toThrow('a.gz is damaged at byte 0.')
  expect(() => decode(two().fill(2, 16, 17))).toThrow('a.gz is from a later kappabench (format 2).')
  expect(() => decode(Buffer.from('{"host":"a"}\n'))).toThrow('not part of a kappabench archive')
})

test('a run after a crash goes on from the last whole block, and a reading keeps to what it first found', async () => {
  const folder = scratch()
  await using first = new ArchiveWriter(folder, 100)
  for (const offset of [1, 2, 3, 4]) await first.append(blockOf(`{"host":"h${offset}"}`, offset))
  const last = join(folder, readdirSync(folder).sort()[1])
  truncateSync(last, readFileSync(last).length - 9)
  await using second = new ArchiveWriter(folder)
  expect([await second.nextOffsetOf(5), await second.nextOffsetOf(6)]).toEqual([3, 0])
  await second.append(blockOf('{"host":"again"}', 4))
  const source = await archivedEvents(folder)
  await second.append(blockOf('{"host":"later"}', 5))
  const hosts = []
  for await (const { keys } of source.read()) hosts.push(...keys)
  expect(hosts).toEqual(['h1', 'h2', 'h3', 'again'])
  expect(source.notes()).toEqual([expect.stringContaining('unfinished write')])
})
