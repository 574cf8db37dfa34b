import { expect, test } from 'vitest'
import { compareRuns } from '../../../src/analysis/compare-runs.ts'
import { analyseFake, fakeRun, skewedNoise } from '../../support/fake-run.ts'

const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1)
const compare = async (base, fresh, tolerance) =>
  compareRuns(await analyseFake(fakeRun(base)), await analyseFake(fakeRun(fresh)), tolerance)
const verdictsOf = ({ points }) => points.map(({ verdict }) => verdict)
const steady = (value, more) => ({ measure: (_, { repeat }) => value * (1 + (repeat - 3) / 1000), ...more })
const search = { fixed: { searchP99Ms: 250 } }
const paced = { fixed: { rate: 1000 } }

test.each([
  ['time', {}, 1000, 1090, 'no detectable change'],
  ['time', {}, 1000, 1110, 'worse'],
  ['time', {}, 1000, 890, 'better'],
  ['latency', paced, 20, 65, 'no detectable change'],
  ['latency', paced, 20, 75, 'worse'],
  ['rate', search, 5000, 4600, 'no detectable change'],
  ['rate', search, 5000, 4400, 'worse'],
  ['rate', search, 5000, 5600, 'better'],
])('by default, a %s (%o) that goes from %i to %i is: %s', async (_, load, before, after, verdict) => {
  expect(verdictsOf(await compare(steady(before, load), steady(after, load)))).toEqual([verdict])
})

test('a given tolerance replaces the default', async () => {
  expect((await compare(steady(1000), steady(1030), { share: 0.02, ms: 0 })).outcome).toBe('regression')
  expect((await compare(steady(1000), steady(1400), { share: 0, ms: 500 })).outcome).toBe('pass')
})

test('points match by the swept axes, and the rest that differs is listed', async () => {
  const comparison = await compare(
    { sweep: { partitions: [1, 2] }, fixed: { commitPeriodMs: 500 } },
    { sweep: { partitions: [2, 3] }, fixed: { commitPeriodMs: 3000 } },
  )
  expect(comparison.points.map(({ name }) => name)).toEqual(['partitions 2'])
  expect(comparison.onlyIn).toEqual({ base: ['partitions 1'], fresh: ['partitions 3'] })
  expect(comparison.differences).toEqual([{ kind: 'setting', name: 'commitPeriod', base: '500 ms', new: '3 s' }])
})

test('another machine, version and input are listed', async () => {
  const other = fakeRun()
  other.run.machine.cores = 8
  other.run.versions.kafka = '4.2.0'
  other.run.input.digest = 'e'
  const { differences } = compareRuns(await analyseFake(fakeRun()), await analyseFake(other))
  expect(differences.map(({ name }) => name)).toEqual(['input', 'machine', 'kafka'])
})

const spoilt = (status) => ({ amend: (trial) => trial.repeat === 2 && Object.assign(trial, { status }) })

test.each([
  [{}, spoilt('incorrect'), 'newly incorrect', 'regression'],
  [spoilt('stalled'), spoilt('incorrect'), 'newly incorrect', 'regression'],
  [{}, spoilt('stalled'), 'worse', 'regression'],
  [{}, { plan: () => ({ skipped: 'It cannot work.' }) }, 'worse', 'regression'],
  [spoilt('incorrect'), {}, 'better', 'pass'],
  [spoilt('failed'), spoilt('failed'), 'no detectable change', 'cannot tell'],
  [{}, { repeats: 1 }, 'cannot tell', 'cannot tell'],
])('a change of status is judged with no figures (%#)', async (base, fresh, verdict, outcome) => {
  const comparison = await compare(base, fresh)
  expect([verdictsOf(comparison), comparison.outcome]).toEqual([[verdict], outcome])
})

test('a time is never set against a latency', async () => {
  expect(await compare({}, paced)).toMatchObject({ outcome: 'cannot tell', points: [] })
})

test('two scattered repeats that read three times as slow do not pass', async () => {
  const scattered = (ms) => ({ repeats: 2, measure: (_, { repeat }) => ms * repeat })
  expect((await compare(scattered(1000), scattered(3000))).outcome).toBe('cannot tell')
})

test('a rate at which the source gave out is not called worse', async () => {
  const amend = ({ probe }) => probe.bracket && Object.assign(probe.bracket, { high: null, limit: 'source' })
  expect((await compare(steady(5000, search), steady(3000, { ...search, amend }))).outcome).toBe('cannot tell')
})

/** The machine slows by a tenth during each run, and one trial in ten meets a pause. */
async function outcomesOf({ points, repeats, sweeps, factorOf, load = {} }) {
  const tally = { pass: 0, regression: 0, 'cannot tell': 0, better: 0 }
  const runOf = (seed, factor) => ({
    ...{ ...load, sweep: { partitions: upTo(points) }, repeats, seed },
    measure: ({ partitions }, { position, random }) =>
      1000 *
      factor(partitions) *
      (1 + position / (10 * points * repeats)) *
      skewedNoise(random, 0.05) *
      (random() < 0.1 ? 1.2 : 1),
  })
  for (const seed of upTo(sweeps)) {
    const comparison = await compare(
      runOf(seed, () => 1),
      runOf(-seed, factorOf),
    )
    tally[comparison.outcome] += 1 / sweeps
    if (verdictsOf(comparison).includes('better')) tally.better += 1 / sweeps
  }
  return tally
}

test.each([
  [1, 2],
  [6, 3],
  [6, 5],
  [20, 3],
])(
  '%i identical points with %i repeats, a twentieth apart by drift, are called changed in at most 5 sweeps in 100',
  async (points, repeats) => {
    const { regression, better } = await outcomesOf({ points, repeats, sweeps: 200, factorOf: () => 1.05 })
    expect(regression + better).toBeLessThanOrEqual(0.05)
  },
)

test('one point of six that takes half as long again is found with five repeats, and seldom passes with three', async () => {
  const options = { points: 6, sweeps: 200, factorOf: (partitions) => (partitions === 3 ? 1.5 : 1) }
  expect((await outcomesOf({ ...options, repeats: 5 })).regression).toBeGreaterThan(0.85)
  expect((await outcomesOf({ ...options, repeats: 3 })).pass).toBeLessThan(0.05)
})
