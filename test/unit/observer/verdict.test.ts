import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { RowNumbers } from '../../../src/observer/row-numbers.ts'
import { timeRows } from '../../../src/observer/timing.ts'
import { judge } from '../../../src/observer/verdict.ts'

async function* chunk(rows) {
  yield rows
}
const rowOf = (index) => ({
  partition: index % 3,
  seq: 1 + Math.floor(index / 3),
  values: ['cow', 0.1 + index],
  position: index,
  due: 100 * (index + 1),
})
const idOf = ({ partition, seq }) => ({ partition, seq })

test('a sink that drops, doubles or alters rows is caught with just those ids', async () => {
  const fates = fc.array(fc.constantFrom('kept', 'kept', 'lost', 'duplicated', 'wrong'), { maxLength: 90, size: 'max' })
  await fc.assert(
    fc.property(fates, async (fates) => {
      const reference = fates.map((_, index) => rowOf(index))
      const stored = reference.flatMap((row, index) => {
        const altered = { ...row, values: ['cow', row.values[1] * (1 + Number.EPSILON)] }
        return { kept: [row], lost: [], duplicated: [row, row], wrong: [altered] }[fates[index]]
      })
      const idsWith = (fate) => reference.filter((_, index) => fates[index] === fate).map(idOf)
      const { badRows, rows } = await judge(() => chunk(reference), chunk(stored), [])
      expect(badRows).toEqual({ lost: idsWith('lost'), duplicated: idsWith('duplicated'), wrong: idsWith('wrong') })
      expect(rows).toMatchObject({ expected: fates.length, lost: idsWith('lost').length })
    }),
  )
})

test('a row that is not in the reference is wrong, and the canary is not', async () => {
  const stored = [rowOf(0), { ...rowOf(0), seq: 0 }, { ...rowOf(0), seq: 2 ** 50 }, { ...rowOf(0), seq: -4 }]
  const { badRows } = await judge(() => chunk([rowOf(0)]), chunk(stored), [])
  expect(badRows.wrong.map(({ seq }) => seq)).toEqual([2 ** 50, -4])
})

test('a lost row is abandoned only if its record was committed', async () => {
  expect((await judge(() => chunk([rowOf(0), rowOf(3)]), chunk([]), [3])).abandoned).toBe(1)
})

test('latency runs from when a row was due, and each store has its own', async () => {
  const reference = [rowOf(0), rowOf(1), rowOf(2)]
  const seenAfter = (delays) => {
    const seen = new RowNumbers()
    for (const [index, delay] of delays.entries()) seen.set(reference[index], 5000 + 100 * (index + 1) + delay)
    return seen
  }
  const { stores, series } = await timeRows(chunk(reference), [seenAfter([1, 1, 2]), seenAfter([1, 500])], {
    startMs: 5000,
    endMs: 6000,
    load: { samples: 300, rate: 1000 },
  })
  expect(stores[0]).toMatchObject({ lastRowMs: 302, latencyMs: { p50: 1, max: 2 } })
  expect(stores[1].latencyMs.max).toBeCloseTo(500, 0)
  // The third row never reached the second store.
  expect(series.rows.reduce((sum, rows) => sum + rows)).toBe(2)
})
