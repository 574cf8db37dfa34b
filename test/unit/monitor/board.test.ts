import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { Board } from '../../../src/monitor/board.ts'
import { RowFeed } from '../../../src/monitor/row-feed.ts'
import { emptyView, withAnswer } from '../../../src/web/monitor/board-view.ts'

const rowOf = (seq, timeMs = 0, host = 'a', anomaly = '-') => ({
  partition: 0,
  seq,
  values: [timeMs, host, 'cpu', '%', seq, 1, 0, 0, anomaly, '-'],
})

test('a feed gives each row once and in order, and passes a gap only after waiting', async () => {
  const stored = []
  let now = 0
  const feed = new RowFeed({ read: async ({ from }) => stored.filter(({ seq }) => seq >= from) }, () => now)
  const after = async (...seqs) => {
    stored.push(...seqs.map((seq) => rowOf(seq)))
    return (await feed.read(0)).map(({ seq }) => seq)
  }
  expect(await after(2, 0, 0)).toEqual([0])
  expect(await after(1, 4)).toEqual([1, 2])
  now = 2000
  expect(await after()).toEqual([4])
})

test('a page that asks at any moments ends with what a fresh page gets', async () => {
  const step = fc.tuple(fc.nat(40_000), fc.constantFrom('a', 'b'), fc.constantFrom('-', 'jump'), fc.boolean())
  await fc.assert(
    fc.property(fc.array(step, { maxLength: 60, size: 'max' }), (steps) => {
      const board = new Board()
      const ask = (view) => withAnswer(view, { job: null, changes: board.since(view.nextSeq) })
      let view = emptyView
      for (const [seq, [timeMs, host, anomaly, asks]] of steps.entries()) {
        board.add(rowOf(seq, timeMs, host, anomaly))
        if (asks) view = ask(view)
      }
      const [kept, fresh] = [ask(view), ask(emptyView)]
      expect(new Set(kept.series)).toEqual(new Set(fresh.series))
      expect(kept.episodes).toEqual(fresh.episodes)
      const total = (items) => items.reduce((sum, { events }) => sum + events, 0)
      expect(total(kept.series.flatMap(({ points }) => points))).toBe(steps.length)
      expect(total(kept.episodes)).toBe(steps.filter(([, , anomaly]) => anomaly === 'jump').length)
    }),
  )
})
