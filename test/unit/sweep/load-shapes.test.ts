import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { dueAfterMs, loadOf, paceOf } from '../../../src/model/load.ts'
import { shapes } from '../../../src/model/load-settings.ts'
import { defaultSettings } from '../../../src/model/settings.ts'

const loadWith = (changes) =>
  loadOf({ ...defaultSettings, load: 'paced', rate: 1000, durationMs: 10_000, ...changes }, 1)
const dueTimes = (load, samples) => samples.map((sample) => Math.round(dueAfterMs(sample, paceOf(load))))

test('a burst starts a fifth of the way in, at four times the rate', () => {
  const load = loadWith({ shape: 'burst' })
  expect(load.samples).toBe(16_000)
  expect(dueTimes(load, [2000, 6000, 10_000, 11_000])).toEqual([2000, 3000, 4000, 5000])
})

test('a square wave starts low, and spends half of each cycle at its peak', () => {
  const load = loadWith({ shape: 'square', peakRate: 3000, shapePeriodMs: 2000 })
  expect(load.samples).toBe(20_000)
  expect(dueTimes(load, [1000, 4000, 5000, 6500])).toEqual([1000, 2000, 3000, 3500])
})

test('a ramp rises evenly', () => {
  const load = loadWith({ shape: 'ramp', peakRate: 3000 })
  expect(load.rate).toBeCloseTo(2000, 0)
  expect(dueTimes(load, [7500])).toEqual([5000])
})

test('a lead-in comes first, at a quarter of the rate', () => {
  expect(dueTimes(loadWith({ leadInMs: 2000 }), [500, 1500, 10_500, 10_600])).toEqual([2000, 3000, 12_000, 12_100])
})

test('every shape ends at its duration, and no sample is due before an earlier one', async () => {
  const settings = fc.record({
    shape: fc.constantFrom(...shapes),
    rate: fc.integer({ min: 100, max: 1e6 }),
    peakRate: fc.option(fc.integer({ min: 100, max: 1e6 })),
    shapePeriodMs: fc.option(fc.integer({ min: 100, max: 100_000 })),
    durationMs: fc.integer({ min: 100, max: 100_000 }),
    leadInMs: fc.option(fc.integer({ min: 0, max: 10_000 })),
  })
  await fc.assert(
    fc.property(settings, (changes) => {
      const load = loadWith(changes)
      const times = dueTimes(
        load,
        Array.from({ length: 21 }, (_, part) => (part * load.samples) / 20),
      )
      expect(times).toEqual(times.toSorted((a, b) => a - b))
      expect(Math.abs(times[20] - changes.durationMs - (changes.leadInMs ?? 0))).toBeLessThanOrEqual(21)
    }),
  )
})
