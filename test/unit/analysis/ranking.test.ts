import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { missingTrials } from '../../../src/sweep/order.ts'
import { analyseFake, fakeRun, skewedNoise } from '../../support/fake-run.ts'

const partitionsOf = (results) => results.map(({ point }) => point.settings.partitions)
const contestOf = async (options) => (await analyseFake(fakeRun(options))).contests[0]
const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1)

test.each([
  [2, 3],
  [2, 10],
  [6, 5],
])(
  '%i identical points with %i repeats on a drifting machine get a false winner in at most 5 runs in 100',
  async (points, repeats) => {
    // The machine slows to half its speed over the run, and one trial in ten meets a pause.
    const measure = (_, { position, random }) =>
      1000 * (1 + position / (points * repeats)) * skewedNoise(random, 0.1) * (random() < 0.1 ? 1.5 : 1)
    let falseWinners = 0
    for (const seed of upTo(1000)) {
      const { beaten } = await contestOf({ sweep: { partitions: upTo(points) }, repeats, seed, measure })
      if (beaten.length > 0) falseWinners++
    }
    expect(falseWinners).toBeLessThanOrEqual(50)
  },
)

test("the sweep's commit phases give two identical, commit-bound points no false winner", async () => {
  const sweep = { partitions: [1, 2] }
  const { points } = fakeRun({ sweep }).run.scenario
  let falseWinners = 0
  for (const seed of upTo(1000)) {
    const specs = missingTrials({ seed, repeats: 4 }, points, [])
    const measure = ({ partitions }, { repeat, random }) => {
      const spec = specs.find((one) => one.repeat === repeat && one.point.settings.partitions === partitions)
      return 1000 * (19 - spec.commitPhase) + 100 * skewedNoise(random, 0.1)
    }
    if ((await contestOf({ sweep, repeats: 4, seed, measure })).beaten.length > 0) falseWinners++
  }
  expect(falseWinners).toBeLessThanOrEqual(50)
})

test('a difference of a fifth is found under a drift five times its size', async () => {
  const measure = ({ partitions }, { repeat, random }) =>
    1000 * (partitions === 1 ? 1.2 : 1) * (1 + repeat / 5) * skewedNoise(random, 0.03)
  const { unbeaten, beaten } = await contestOf({ sweep: { partitions: [1, 2] }, measure })
  expect([partitionsOf(unbeaten), partitionsOf(beaten)]).toEqual([[2], [1]])
})

test.each([
  [10, 0],
  [11, 1],
])('a steady gap of %i ms at a resolution of 5 ms beats %i points', async (gap, expected) => {
  const measure = ({ partitions }) => 1000 + gap * partitions
  expect((await contestOf({ sweep: { partitions: [1, 2] }, measure })).beaten).toHaveLength(expected)
})

test('a gap that wins between two points does not survive the correction for twenty', async () => {
  const measure = ({ partitions }, { repeat }) => (partitions === 1 ? [700, 800, 900, 750, 850][repeat - 1] : 1000)
  expect((await contestOf({ sweep: { partitions: upTo(2) }, measure })).beaten).toHaveLength(1)
  expect((await contestOf({ sweep: { partitions: upTo(20) }, measure })).beaten).toHaveLength(0)
})

test.each(['incorrect', 'stalled', 'out-of-memory', 'failed', 'partial'])(
  'the fastest point cannot win with one %s trial',
  async (status) => {
    const { unbeaten, unranked } = await contestOf({
      sweep: { partitions: [1, 2, 3] },
      measure: ({ partitions }) => 1000 * partitions,
      amend: (trial) => trial.settings.partitions === 1 && trial.repeat === 3 && Object.assign(trial, { status }),
    })
    expect([partitionsOf(unbeaten), partitionsOf(unranked)]).toEqual([[2], [1]])
  },
)

test.each([{ rate: [1000, 2000] }, { load: ['replay', 'backlog'] }])(
  'points are not ranked across %o',
  async (sweep) => {
    const measure = ({ rate, load }) => (rate === 1000 || load === 'replay' ? 100 : 900)
    const { contests, comparisons } = await analyseFake(fakeRun({ sweep, measure }))
    expect(contests.map(({ unbeaten, beaten }) => [unbeaten.length, beaten.length])).toEqual([
      [1, 0],
      [1, 0],
    ])
    expect(comparisons).toBe(0)
  },
)

test('a point that stands for every value of an axis, in two sweeps, is counted once', async () => {
  const sweep = [{ processor: ['storm', 'samza'], maxUncommitted: [1000, 2000] }, { processor: ['samza'] }]
  const { results, comparisons } = await analyseFake(fakeRun({ sweep }))
  expect(results.map(({ sound }) => sound.length)).toEqual([5, 5, 5])
  expect(comparisons).toBe(3)
})

test('wherever a run is cut, each point has one standing and the lowest mean is unbeaten', async () => {
  await fc.assert(
    fc.property(fc.nat(), fc.nat(20), async (seed, finished) => {
      const measure = ({ partitions }, { random }) => 100 * partitions ** 2 * skewedNoise(random, 0.05)
      const fake = fakeRun({ sweep: { partitions: upTo(4) }, seed, measure })
      const { contests } = await analyseFake({ ...fake, trials: fake.trials.slice(0, finished) })
      const [{ unbeaten, beaten, unranked }] = contests
      expect(partitionsOf([...unbeaten, ...beaten, ...unranked]).sort()).toEqual(upTo(4))
      for (const { score, sound } of beaten) {
        expect(score.value).toBeGreaterThan(unbeaten[0].score.value)
        expect(sound.length).toBeGreaterThan(1)
      }
    }),
  )
})

test('a point with dead letters keeps its figure, and neither wins nor beats one that stored everything', async () => {
  const { unbeaten, beaten, unranked } = await contestOf({
    sweep: { partitions: [1, 2] },
    measure: ({ partitions }) => 1000 * partitions,
    amend(trial) {
      if (trial.settings.partitions === 1 && trial.repeat === 2) trial.status = 'partial'
    },
  })
  expect([unbeaten, beaten, unranked].map(partitionsOf)).toEqual([[2], [], [1]])
  expect(unranked[0].score.value).toBeCloseTo(1000)
})
