import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { estimateMean, estimatePercentile } from '../../../src/analysis/estimate.ts'
import { Sample } from '../../../src/analysis/student.ts'
import { seededRandom } from '../../../src/model/random.ts'
import { analyseFake, fakeRun, skewedNoise } from '../../support/fake-run.ts'

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index))
const p99 = (values) => Float64Array.from(values).sort()[Math.ceil(0.99 * values.length) - 1]
const coverage = (truth, estimates) =>
  estimates.filter(({ interval }) => interval.low <= truth && truth <= interval.high).length / estimates.length

test("a mean's interval agrees with the tables of Student's t", () => {
  const { value, interval } = estimateMean([10, 12, 14, 16, 18])
  expect(value).toBe(14)
  expect(interval.high).toBeCloseTo(14 + 2.7764 * Math.SQRT2, 3)
  expect(interval.low).toBeCloseTo(14 - 2.7764 * Math.SQRT2, 3)
})

test('the far tail that millions of comparisons need agrees with the closed form', () => {
  const alpha = 1e-8
  expect(Sample.of([-1, 1]).halfWidth(alpha) * Math.tan((Math.PI * alpha) / 2)).toBeCloseTo(1, 6)
})

test('one trial gives no interval', () => {
  expect(estimateMean([7])).toEqual({ value: 7, interval: null })
  expect(estimatePercentile('p99', 7, [7])).toEqual({ value: 7, interval: null })
})

test('an interval holds its own estimate and never goes below zero', async () => {
  await fc.assert(
    fc.property(fc.array(fc.nat(1e6), { minLength: 2 }), (values) => {
      for (const { value, interval } of [estimateMean(values), estimatePercentile('p99', values[0], values)]) {
        expect([0, interval.low, value, interval.high]).toEqual(
          [0, interval.low, value, interval.high].sort((a, b) => a - b),
        )
      }
    }),
  )
})

test.each([3, 5, 10])('with %i skewed trials, about 95 in 100 intervals hold the true mean', (repeats) => {
  const random = seededRandom('mean', repeats)
  const estimates = times(4000, () => estimateMean(times(repeats, () => 1000 * skewedNoise(random, 0.25))))
  const share = coverage(1000 * Math.exp(0.25 ** 2 / 2), estimates)
  expect(share).toBeGreaterThan(0.93)
  expect(share).toBeLessThan(0.96)
})

test("on a drifting machine, intervals hold the mean of the run's whole span", () => {
  const random = seededRandom('drift')
  const trial = (round) => 1000 * (0.9 + 0.04 * (round + random())) * skewedNoise(random, 0.25)
  const estimates = times(4000, () => estimateMean(times(5, trial)))
  expect(coverage(1000 * Math.exp(0.25 ** 2 / 2), estimates)).toBeGreaterThan(0.93)
})

test.each([
  [3, 0.3],
  [5, 0],
  [5, 0.5],
  [10, 0.3],
])('with %i trials that differ by a sigma of %d, over 93 in 100 intervals hold the true p99', (repeats, sigma) => {
  const random = seededRandom('p99', repeats, sigma)
  const estimates = times(600, () => {
    const trials = times(repeats, () => {
      const mood = skewedNoise(random, sigma)
      return times(300, () => mood * skewedNoise(random, 0.5))
    })
    return estimatePercentile('p99', p99(trials.flat()), trials.map(p99))
  })
  const share = coverage(Math.exp(2.3263 * Math.hypot(0.5, sigma)), estimates)
  expect(share).toBeGreaterThan(0.93)
  expect(share).toBeLessThan(1)
})

test("one trial's pause shows whole in p99, where an average of percentiles would dilute it", async () => {
  const measure = (_, { repeat }) => times(100, (row) => (repeat === 2 && row < 10 ? 3000 : 20))
  const { results } = await analyseFake(fakeRun({ fixed: { rate: 1000 }, measure }))
  const { headline, latency } = results[0].timings.pipeline
  expect(headline.value).toBeCloseTo(3000, -1)
  expect(headline.interval.low).toBeLessThan(20)
  expect(latency.p50.value).toBeCloseTo(20, 1)
})

test("each store has its own latency, and the pipeline's is the slowest", async () => {
  const measure = (_, { store }) => (store === 'hbase' ? [10, 30] : [100, 300])
  const { results } = await analyseFake(fakeRun({ fixed: { rate: 1000, sink: 'hbase+druid' }, measure }))
  const { pipeline, stores } = results[0].timings
  expect(stores.get('hbase').headline.value).toBeCloseTo(30, 1)
  expect(stores.get('druid').headline.value).toBeCloseTo(300, 0)
  expect(pipeline.headline.value).toBeCloseTo(300, 0)
})

test("the pipeline's time is the mean of each trial's slowest store", async () => {
  const measure = (_, { store, repeat }) => ((store === 'hbase') === (repeat === 1) ? 300 : 100)
  const { results } = await analyseFake(fakeRun({ fixed: { sink: 'hbase+druid' }, repeats: 2, measure }))
  const { pipeline, stores } = results[0].timings
  expect([pipeline, ...stores.values()].map(({ headline }) => headline.value)).toEqual([300, 200, 200])
})

test('a trial that is marked ok and has no time is refused, and not counted as 0', async () => {
  await expect(
    analyseFake(fakeRun({ amend: (trial) => Object.assign(trial, { processingMs: null }) })),
  ).rejects.toThrow('its times are missing')
})
