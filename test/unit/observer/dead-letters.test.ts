import { expect, test } from 'vitest'
import { judgeWithDead } from '../../../src/observer/dead-letters.ts'
import { judgeUnordered } from '../../../src/observer/unordered-verdict.ts'
import { judge } from '../../../src/observer/verdict.ts'

const row = (seq, value = seq) => ({ partition: 0, seq, values: [value], position: seq, due: seq })
async function* batch(rows) {
  yield rows
}

test.each([
  ['by id', judge],
  ['by value', judgeUnordered],
])('judged %s, a dead letter is dead once, unless it is stored too, and hides no lost or wrong row', async (_, how) => {
  const verdictOf = (rows) => how(() => batch([1, 2, 3, 4].map((seq) => row(seq))), rows, [])
  const countsOf = async (stored, dead) => (await judgeWithDead(verdictOf, batch(stored), batch(dead))).rows
  const clean = { expected: 4, lost: 0, duplicated: 0, wrong: 0 }
  expect(await countsOf([row(1), row(2), row(4)], [row(3), row(3), row(4)])).toEqual({ ...clean, dead: 1 })
  expect(await countsOf([row(1), row(2)], [row(3), row(3)])).toEqual({ ...clean, lost: 1, dead: 1 })
  expect(await countsOf([row(1), row(2), row(4)], [row(3, 9)])).toMatchObject({ wrong: 1 })
})
