import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { loadScenario } from '../../../src/scenario/load-scenario.ts'
import { simulateCommits } from '../../../src/sweep/commit-simulation.ts'
import { requireSpace } from '../../../src/sweep/disk-space.ts'
import { missingTrials } from '../../../src/sweep/order.ts'
import { Planner } from '../../../src/sweep/plan.ts'
import { preparationsOf } from '../../../src/sweep/preparation.ts'
import { scratch } from '../../support/scratch.ts'
import { herd, prepare } from '../../support/test-bench.ts'
import { never } from '../../support/test-servers.ts'

describe('the order of trials', async () => {
  const { scenario } = await loadScenario('tuning')
  const { points } = scenario
  const all = missingTrials(scenario, points, [])
  const rounds = [1, 2].map((repeat) => all.filter((spec) => spec.repeat === repeat).map(({ point }) => point))

  test('has every point once in each round, in an order of its own', () => {
    for (const round of rounds) expect(new Set(round)).toEqual(new Set(points))
    expect(rounds[0]).not.toEqual(rounds[1])
    expect(all.map(({ repeat }) => repeat)).toEqual(all.map(({ repeat }) => repeat).sort())
  })

  test('keeps the trials of one broker together within a round', () => {
    const heaps = rounds[0].map(({ settings }) => settings.brokerMemoryBytes)
    expect(heaps.filter((heap, index) => heap !== heaps[index - 1])).toHaveLength(2)
  })

  test('resumes with just the trials that are missing', async () => {
    await fc.assert(
      fc.property(fc.subarray(all), (finished) => {
        expect(
          missingTrials(
            scenario,
            points,
            finished.map(({ point, repeat }) => ({ point: point.id, repeat })),
          ).map(({ id }) => id),
        ).toEqual(all.filter((spec) => !finished.includes(spec)).map(({ id }) => id))
      }),
      { numRuns: 20 },
    )
  })

  test("spreads a point's repeats over the commit cycle", () => {
    const phases = missingTrials({ seed: 1, repeats: 10 }, [points[0]], []).map(({ commitPhase }) => commitPhase)
    expect(new Set(phases.map((phase) => Math.floor(phase * 5)))).toEqual(new Set([0, 1, 2, 3, 4]))
  })
})

describe('simulated commits', () => {
  test('give one animal N ÷ limit bursts, also over a looped input', async () => {
    const input = await prepare(await herd(1, 50), scratch())
    expect(await simulateCommits(input, 5000, 1000)).toEqual({ leastLimit: 100, bursts: 5, samplesPerBurst: 1000 })
    expect((await simulateCommits(input, 50_000, 1000)).bursts).toBe(50)
    expect(await simulateCommits(input, 5000, 5000)).toMatchObject({ bursts: 1, samplesPerBurst: null })
    // Only whole windows are committed.
    expect((await simulateCommits(input, 5000, 199)).bursts).toBe(50)
  })

  test('need 99K + 1 for K animals in a partition', async () => {
    expect((await simulateCommits(await prepare(await herd(7, 5), scratch()), 3500, 1e6)).leastLimit).toBe(99 * 7 + 1)
    expect(
      (await simulateCommits(await prepare(await herd(8, 5), scratch(), { partitions: 2 }), 4000, 1e6)).leastLimit,
    ).toBe(99 * 4 + 1)
  })
})

test('a point that cannot work is skipped with its reason', async () => {
  const { scenario } = await loadScenario('quick', ['commitPeriod=1s', 'maxUncommitted=1000,1090', 'parallelism=1,2'])
  const planning = { workDirectory: scratch(), withRecords: false, signal: never, report() {} }
  const planned = await new Planner(await herd(11, 3), planning).planAll(scenario.points)
  expect(planned.map(({ plan }) => plan.skipped)).toEqual([
    expect.stringContaining('needs up to 1,090 records'),
    expect.stringContaining('parallelism of 2 needs as many partitions'),
    null,
    expect.stringContaining('parallelism of 2'),
  ])
})

describe('what comes before each trial', () => {
  async function prepared(settings, changeInput = {}) {
    const { scenario } = await loadScenario('quick', ['commitPeriod=1s', 'maxUncommitted=80MB', ...settings])
    const planning = { workDirectory: scratch(), withRecords: false, signal: never, report() {} }
    const points = await new Planner(await herd(1, 3), planning).planAll(scenario.points)
    const changed = points.map((point) => ({ ...point, input: { ...point.input, ...changeInput } }))
    return preparationsOf(missingTrials(scenario, changed, []), scenario)
  }
  const counts = (preparations) => preparations.map(({ warmUps }) => warmUps.length)

  test('servers that stay are started and warmed once', async () => {
    const preparations = await prepared(['repeats=3', 'warmUps=auto'])
    expect(counts(preparations)).toEqual([30, 0, 0])
    expect(preparations.map(({ starts }) => starts.length > 0)).toEqual([true, false, false])
  })

  test('a server that is started again, or killed, is warmed again', async () => {
    const resized = await prepared(['repeats=1', 'warmUps=2', 'brokerMemory=512MB,1GB'])
    expect(counts(resized)).toEqual([2, 2])
    expect(resized[1].starts.map(({ name }) => name)).toEqual(['kafka'])
    expect(counts(await prepared(['repeats=3', 'warmUps=2', 'fault=kill-broker']))).toEqual([2, 2, 2])
  })

  test('a program that must see its whole input is warmed on all of it', async () => {
    const [{ warmUps }] = await prepared(['warmUps=2'], { program: { progress: 'whole' }, samples: 5e6 })
    expect(warmUps.map(({ load }) => load.samples)).toEqual([5e6, 5e6])
  })
})

test('a run that would fill the disk is refused', async () => {
  await expect(requireSpace(scratch(), 1e18)).rejects.toThrow(/needs about .* of disk/)
})
