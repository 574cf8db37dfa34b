import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { seededRandom, shuffled } from '../../../src/model/random.ts'
import { timeProgram } from '../../../src/observer/program-timing.ts'
import { RowNumbers } from '../../../src/observer/row-numbers.ts'
import { countRows, judgeUnordered } from '../../../src/observer/unordered-verdict.ts'

async function* chunk(rows) {
  yield rows
}
const numbered = (values) =>
  values.map((value, index) => ({ partition: 0, seq: index + 1, values: [value], position: index + 1, due: 100 }))
const countsOf = async (reference, stored) =>
  (await judgeUnordered(() => chunk(numbered(reference)), chunk(stored), [])).rows

test('lost, wrong and duplicated rows are told apart in any order, even among rows that are alike', async () => {
  const fate = fc.constantFrom('kept', 'kept', 'lost', 'duplicated', 'wrong')
  await fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(5), fate), { maxLength: 60, size: 'max' }), fc.nat(), async (rows, seed) => {
      const random = seededRandom(seed)
      const printed = shuffled(rows, random)
      const stored = numbered(printed.map(([value]) => value)).flatMap(
        (row, index) =>
          ({ kept: [row], lost: [], duplicated: [row, row], wrong: [{ ...row, values: [-1] }] })[printed[index][1]],
      )
      const count = (kind) => rows.filter(([, fate]) => fate === kind).length
      expect(
        await countsOf(
          rows.map(([value]) => value),
          shuffled(stored, random),
        ),
      ).toMatchObject({
        expected: rows.length,
        lost: count('lost'),
        duplicated: count('duplicated'),
        wrong: count('wrong'),
      })
    }),
  )
})

test('a row with the value of another does not stand in for it', async () => {
  expect(await countsOf(['a', 'b'], numbered(['a', 'a']))).toMatchObject({ lost: 0, wrong: 1, duplicated: 0 })
})

test('a row too many under an id of its own is wrong, as uniq would have it', async () => {
  expect(await countsOf(['a', 'b'], numbered(['a', 'b', 'b']))).toMatchObject({ lost: 0, wrong: 1, duplicated: 0 })
})

test('a replay that numbers rows anew only duplicates them', async () => {
  const stored = [...numbered(['a', 'b']), ...numbered(['b', 'a', 'c'])]
  expect(await countsOf(['a', 'b', 'c'], stored)).toMatchObject({ lost: 0, wrong: 0, duplicated: 2 })
})

test('rows that are not compared are still counted', async () => {
  const { rows } = await countRows(3, chunk([...numbered(['x', 'y']), ...numbered(['z'])]))
  expect(rows).toMatchObject({ expected: 3, lost: 1, duplicated: 1, wrong: 0 })
})

test('a filter whose rows come early is timed until its end', async () => {
  const reference = numbered(['a'])
  const firstSeenMs = new RowNumbers()
  firstSeenMs.set(reference[0], 1010)
  const timeAt = async (rate) => {
    const clock = { startMs: 1000, endMs: 2000, load: { samples: 100, rate } }
    const order = { input: { program: { progress: 'chunk' } }, records: 100, clock, ended: { rows: 1, atMs: 1501 } }
    return (await timeProgram(chunk(reference), [{ firstSeenMs, lastSeenMs: 1010 }], order)).stores[0]
  }
  expect(await timeAt(null)).toMatchObject({ lastRowMs: 501, latencyMs: null })
  expect((await timeAt(200)).latencyMs).toEqual({ p50: 1, p99: 1, max: 1 })
})
