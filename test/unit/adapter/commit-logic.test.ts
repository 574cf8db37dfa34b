import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { Destination } from '../../../src/adapter/destination.ts'
import { Ledger } from '../../../src/adapter/ledger.ts'
import { never } from '../../support/test-servers.ts'

test('a ledger counts the records read and not committed, whatever gaps the offsets have', async () => {
  const step = fc.record({ kind: fc.constantFrom('read', 'read', 'settle', 'commit'), amount: fc.nat(5) })
  await fc.assert(
    fc.property(
      fc.nat(100),
      fc.integer({ min: 1, max: 20 }),
      fc.array(step, { maxLength: 200, size: 'max' }),
      (start, limit, steps) => {
        const ledger = new Ledger(start, limit)
        const read = []
        let settled = start
        let committed = start
        for (const { kind, amount } of steps) {
          if (kind === 'read' && ledger.room > 0) {
            read.push((read.at(-1) ?? start - 1) + 1 + Math.max(0, amount - 3))
            ledger.read(read.at(-1))
          } else if (kind === 'settle' && read.length > amount) {
            ledger.settleThrough(read.at(-1 - amount))
            settled = Math.max(settled, read.at(-1 - amount) + 1)
          } else if (kind === 'commit') {
            ledger.confirm(ledger.settled)
            committed = settled
          }
          expect(ledger).toMatchObject({ settled, committed, end: (read.at(-1) ?? start - 1) + 1 })
          expect(ledger.room).toBe(limit - read.filter((offset) => offset >= committed).length)
        }
      },
    ),
  )
})

const places = [{ table: [{ name: 'line', type: 'text' }] }]
const destinationOf = (...writes) =>
  new Destination(
    { output: { places }, writers: writes.map((write) => ({ name: 'store', writer: { write } })) },
    expect.unreachable,
    never,
  )

test('output counts as stored only when every row up to it is in every store, in whatever order writes end', async () => {
  await fc.assert(
    fc.property(fc.scheduler(), fc.array(fc.nat(250), { maxLength: 12 }), async (scheduler, pieces) => {
      const stores = [new Set(), new Set()]
      const destination = destinationOf(
        ...stores.map((stored) => async (rows) => {
          await scheduler.schedule(Promise.resolve())
          for (const { seq } of rows) stored.add(seq)
        }),
      )
      const seqs = []
      const told = []
      for (const [index, size] of pieces.entries()) {
        for (let row = 0; row < size; row++)
          destination.addRow({ partition: 0, seq: seqs.push(seqs.length) - 1, values: [] })
        const sent = [...seqs]
        destination.send(() => told.push([index, sent.every((seq) => stores.every((stored) => stored.has(seq)))]))
        if (scheduler.count() > 0) await scheduler.waitNext(1)
      }
      await scheduler.waitIdle()
      expect(told).toEqual(pieces.map((_, index) => [index, true]))
    }),
  )
})

test('a write that fails is tried again, and settles nothing until it succeeds', async () => {
  let isStored = false
  const attempts = []
  const destination = destinationOf(async () => {
    if (attempts.push(isStored) < 3) throw new Error('busy')
  })
  destination.addRow({ partition: 0, seq: 1, values: [] })
  destination.send(() => {
    isStored = true
  })
  await expect.poll(() => isStored, { timeout: 10_000 }).toBe(true)
  expect(attempts).toEqual([false, false, false])
})
