import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { SEQ_END, UnseenRanges } from '../../../src/sinks/unseen-ranges.ts'

const LARGEST = 60
const sightings = fc.array(fc.nat(LARGEST), { maxLength: 120 })
const everySeq = Array.from({ length: LARGEST + 2 }, (_, seq) => seq)
const covered = (ranges) => everySeq.filter((seq) => ranges.some(({ from, to }) => from <= seq && seq < to))

function after(seqs) {
  const unseen = new UnseenRanges()
  for (const seq of seqs) unseen.see(seq)
  return unseen
}

test('a row is new the first time it is seen, and never again', async () => {
  await fc.assert(
    fc.property(sightings, (seqs) => {
      const unseen = new UnseenRanges()
      expect(seqs.map((seq) => unseen.see(seq))).toEqual(seqs.map((seq, at) => seqs.indexOf(seq) === at))
    }),
  )
})

test('with enough ranges, the cover is exactly the unseen rows', async () => {
  await fc.assert(
    fc.property(sightings, (seqs) => {
      expect(covered(after(seqs).cover(LARGEST))).toEqual(everySeq.filter((seq) => !seqs.includes(seq)))
    }),
  )
})

test('a cover of few ranges is in order, leaves out no unseen row and has no end', async () => {
  await fc.assert(
    fc.property(sightings, fc.integer({ min: 1, max: 5 }), (seqs, most) => {
      const ranges = after(seqs).cover(most)
      const bounds = ranges.flatMap(({ from, to }) => [from, to])
      expect(ranges.length).toBeLessThanOrEqual(most)
      expect(bounds).toEqual([...new Set(bounds)].sort((a, b) => a - b))
      expect(bounds.at(-1)).toBe(SEQ_END)
      expect(covered(ranges)).toEqual(expect.arrayContaining(everySeq.filter((seq) => !seqs.includes(seq))))
    }),
  )
})

test('a cover leaves out the longest run of seen rows', () => {
  expect(after([1, 3, 4, 5, 7]).cover(2)).toEqual([
    { from: 0, to: 3 },
    { from: 6, to: SEQ_END },
  ])
})

test('taking a narrow cover forgets no gap', () => {
  const unseen = after([1, 3])
  unseen.cover(1)
  expect(covered(unseen.cover(3)).slice(0, 3)).toEqual([0, 2, 4])
})

test('a negative seq is never new', () => {
  expect(new UnseenRanges().see(-1)).toBe(false)
})
