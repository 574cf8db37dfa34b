import {
  appendFileSync,
  copyFileSync,
  readFileSync,
  renameSync,
  rmSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { LogTail } from '../../../src/monitor/log-tail.ts'
import { scratch } from '../../support/scratch.ts'

function follow(pattern, from = 'start', clock = undefined) {
  const warnings = []
  const tail = new LogTail(pattern, { from, warn: (message) => warnings.push(message), clock })
  const drain = () => {
    const lines = []
    for (let batch = tail.read(); batch.length > 0; batch = tail.read()) lines.push(...batch)
    return lines
  }
  onTestFinished(() => tail[Symbol.dispose]())
  return { tail, drain, warnings }
}

const logWith = (text) => join(scratch({ 'app.log': text }), 'app.log')

test('each line comes once and in order, through any mix of writes, rotations and restarts', async () => {
  const step = fc.constantFrom(
    'write',
    'write',
    'half',
    'read',
    'read',
    'rename',
    'copy-truncate',
    'slow-copy',
    'restart',
  )
  await fc.assert(
    fc.property(fc.array(step, { maxLength: 40, size: 'max' }), fc.constantFrom(0, 400), (steps, padding) => {
      const log = logWith('')
      let follower = follow(log)
      const written = []
      const seen = []
      const read = () => seen.push(...follower.drain())
      const nextLine = () => Buffer.from(`${written[written.push(`é${written.length}${'x'.repeat(padding)}`) - 1]}\n`)
      for (const [index, name] of steps.entries()) {
        const rotated = `${log}.${index}`
        if (name === 'write') appendFileSync(log, nextLine())
        if (name === 'read') read()
        if (name === 'half') {
          const line = nextLine()
          appendFileSync(log, line.subarray(0, 1))
          read()
          appendFileSync(log, line.subarray(1))
        }
        if (name === 'restart') {
          follower.tail[Symbol.dispose]()
          follower = follow(log, JSON.parse(JSON.stringify(follower.tail.cursors)))
        }
        if (name === 'slow-copy') {
          const bytes = readFileSync(log)
          for (const length of [bytes.length >> 1, bytes.length]) {
            writeFileSync(rotated, bytes.subarray(0, length))
            read()
          }
        }
        if (name === 'copy-truncate') copyFileSync(log, rotated)
        if (name === 'rename') renameSync(log, rotated)
        if (!['rename', 'copy-truncate', 'slow-copy'].includes(name)) continue
        // Real rotations are further apart than a file system's clock ticks.
        utimesSync(rotated, index, index)
        writeFileSync(log, '')
      }
      read()
      follower.tail[Symbol.dispose]()
      expect(seen).toEqual(written)
      expect(follower.warnings).toEqual([])
    }),
    { numRuns: 150 },
  )
})

test('lines that a writer adds to the renamed file are read, and its unfinished last one after a minute', () => {
  const log = logWith('one\n')
  let now = 0
  const { drain } = follow(log, 'start', () => now)
  renameSync(log, `${log}-old-place`)
  writeFileSync(log, 'new\n')
  expect(drain()).toEqual(['one', 'new'])
  appendFileSync(`${log}-old-place`, 'late\nlast')
  rmSync(`${log}-old-place`)
  expect(drain()).toEqual(['late'])
  now = 61_000
  expect(drain()).toEqual(['last'])
})

test("Tomcat's dated files are followed, and from: end passes over what was there", () => {
  const folder = scratch({ 'access.2024-01-01.txt': 'old\n', 'access.2024-01-01.txt.1.gz': 'packed\n' })
  const { drain } = follow(join(folder, 'access.*'), 'end')
  appendFileSync(join(folder, 'access.2024-01-01.txt'), 'late\n')
  writeFileSync(join(folder, 'access.2024-01-02.txt'), 'next day\n')
  expect(drain()).toEqual(['late', 'next day'])
})

test('a new file that begins as the old one did is read from its start', () => {
  const log = logWith('started\n')
  const { drain } = follow(log)
  drain()
  renameSync(log, `${log}.1`)
  writeFileSync(log, 'started\n')
  expect(drain()).toEqual(['started'])
})

test('lines read between the copy and the truncation are not read again', () => {
  const log = logWith('one\n')
  const { drain } = follow(log)
  copyFileSync(log, `${log}.1`)
  appendFileSync(log, 'two\n')
  expect(drain()).toEqual(['one', 'two'])
  writeFileSync(log, 'three\n')
  expect(drain()).toEqual(['three'])
})

test('a truncation with no copy is told of, and the hole that its writer leaves is passed over', () => {
  const log = logWith('one\n')
  const { drain, warnings } = follow(log)
  drain()
  truncateSync(log, 0)
  truncateSync(log, 3e6)
  appendFileSync(log, 'two\n')
  expect(drain()).toEqual(['two'])
  expect(warnings).toEqual([expect.stringContaining('no plain copy')])
})

test('a line of three megabytes is cut, and counts once', () => {
  const lines = follow(logWith(`${'x'.repeat(3e6)}\nnext\n`)).drain()
  expect(lines.map(({ length }) => length)).toEqual([2 ** 20, 4])
})
