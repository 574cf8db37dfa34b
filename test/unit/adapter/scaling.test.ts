import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { DispersionRule, dispersionOf, LateCounter } from '../../../src/adapter/mechanisms/dispersion.ts'
import { mechanismTuningOf } from '../../../src/model/mechanism-settings.ts'

function decisions(counts, { instances = 2, partitions = 64, ...tuning } = {}) {
  const rule = new DispersionRule(mechanismTuningOf(tuning), instances, partitions)
  return counts.map((count) => rule.afterWindow(count))
}

test.each([
  [[0, 0, 0, 0, 50], 10, 600, 4],
  [[50, 50, 50, 50, 0], 40, 600, 1],
  [[50, 50, 50, 50, 50], 50, 0, 2],
])(
  'late counts of %j have mean %d and dispersion %d, and take two instances to %d',
  (counts, mean, dispersion, wanted) => {
    expect(dispersionOf(counts)).toEqual({ mean, dispersion })
    expect(decisions(counts)).toEqual([2, 2, 2, 2, wanted])
  },
)

test('a dispersion at the threshold changes nothing, and old windows are forgotten', () => {
  expect(decisions([0, 0, 0, 0, 50], { scalingThreshold: 600 }).at(-1)).toBe(2)
  expect(decisions([900, 50, 50, 50, 50, 50]).slice(-2)).toEqual([1, 2])
})

test('steady failure grows the instances only with a limit of the mean', () => {
  expect(decisions([50, 50, 50, 50, 50], { scalingMeanLimit: 49 }).at(-1)).toBe(4)
  expect(decisions([50, 50, 50, 50, 50], { scalingMeanLimit: 50 }).at(-1)).toBe(2)
})

test('instances double or halve, between one and the least of scalingMax and the partitions', async () => {
  const power = fc.constantFrom(1, 2, 4, 8)
  await fc.assert(
    fc.property(fc.array(fc.nat(100), { minLength: 5 }), power, power, (counts, some, partitions) => {
      const instances = Math.min(some, partitions, 4)
      for (const wanted of decisions(counts, { instances, partitions, scalingMax: 4 })) {
        expect([instances / 2, instances, instances * 2]).toContain(wanted)
        expect(wanted).toBeGreaterThanOrEqual(1)
        expect(wanted).toBeLessThanOrEqual(Math.min(4, partitions))
      }
    }),
  )
})

test('a record counts once if it is settled after its timeout, and never if before', async () => {
  const ticks = fc.array(fc.record({ arrive: fc.nat(9), settle: fc.nat(9) }), { size: 'medium' })
  await fc.assert(
    fc.property(ticks, (all) => {
      const counter = new LateCounter(3, 0)
      const arrivals = []
      let settled = 0
      for (const [atMs, { arrive, settle }] of all.entries()) {
        arrivals.push(...new Array(arrive).fill(atMs))
        const done = arrivals.slice(settled, settled + settle)
        settled += done.length
        expect(counter.sample(arrivals.length, settled, atMs)).toBe(done.filter((ms) => atMs - ms > 3).length)
      }
    }),
  )
})
