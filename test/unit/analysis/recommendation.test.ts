import { describe, expect, test } from 'vitest'
import { recommend } from '../../../src/analysis/recommendation.ts'
import { checkAdapterConfig } from '../../../src/flow/adapter-config.ts'
import { goalSummary } from '../../../src/report/goal-sections.ts'
import { readySettings } from '../../../src/report/ready-settings.ts'
import { loadScenario } from '../../../src/scenario/load-scenario.ts'
import { analyseFake, fakeRun, skewedNoise } from '../../support/fake-run.ts'

async function judge(demands, options) {
  const analysis = await analyseFake(fakeRun(options))
  const recommendation = recommend(
    { p99Ms: null, rate: null, maxReplayMs: null, minimise: 'cpu', ...demands },
    analysis,
  )
  const [summary] = goalSummary(recommendation, analysis)
  return { ...recommendation, summary, run: analysis.run, chosen: recommendation.best?.result.point.settings }
}

/** A longer period takes less CPU, more memory and longer. */
const periods = (more = () => {}) => ({
  sweep: { commitPeriod: [100, 1000, 4000] },
  fixed: { rate: 5000 },
  measure: ({ commitPeriodMs }, { repeat }) => 50 + commitPeriodMs / 10 + repeat,
  amend(trial) {
    const { commitPeriodMs } = trial.settings
    trial.cpuSeconds.processor = 1000 / commitPeriodMs
    trial.peakMemoryBytes.processor = 1e5 * commitPeriodMs
    trial.waits = { elapsedMs: 10_000, processorMs: null, uncommittedMs: commitPeriodMs + 200 }
    more(trial)
  },
})
const atSecond = (changes) =>
  periods((trial) => trial.settings.commitPeriodMs === 1000 && Object.assign(trial, changes))

test.each([
  [{ p99Ms: 1000 }, 4000],
  [{ p99Ms: 200, rate: 5000 }, 1000],
  [{ p99Ms: 1000, minimise: 'memory' }, 100],
  [{ rate: 4000, minimise: 'latency' }, 100],
  [{ maxReplayMs: 2000 }, 1000],
  [{ maxReplayMs: 1100 }, 100],
])('the cheapest setting that meets %o has a period of %i ms', async (goal, period) => {
  expect((await judge(goal, periods())).chosen.commitPeriodMs).toBe(period)
})

test.each([
  { status: 'incorrect' },
  { status: 'stalled' },
  { backlogGrowth: 0.05 },
  { warnings: ['limited-by-source'] },
])('a setting with %o is passed over', async (changes) => {
  expect((await judge({ p99Ms: 200 }, atSecond(changes))).chosen.commitPeriodMs).toBe(100)
})

describe('with an attached service', () => {
  const attached = { address: ['127.0.0.1:1'] }
  async function summaryWith(attach, sweep) {
    const options = periods((trial) => {
      const { processor, sink } = trial.settings
      trial.cpuSeconds.processor = attach[processor] ? null : 5
      trial.cpuSeconds.sink = sink.split('+').some((store) => attach[store]) ? null : sink.length
    })
    const { scenario } = fakeRun({ ...options, sweep }).run
    return (await judge({ p99Ms: 1000 }, { ...options, scenario: { ...scenario, attach } })).summary
  }

  test.each([
    [{ storm: attached }, { processor: ['storm', 'adapter'] }, 'processor adapter'],
    [{ cassandra: attached }, { sink: ['cassandra', 'hbase'] }, 'sink hbase'],
    [{ druid: attached }, { sink: ['hbase+druid', 'druid'] }, 'sink druid'],
  ])('%j is not taken for free beside the rest of %j', async (attach, sweep, chosen) => {
    const summary = await summaryWith(attach, sweep)
    expect(summary).toContain(`Recommended: ${chosen}.`)
    expect(summary).toContain('Of the 2 that do, the CPU of 1 was not all measured')
  })

  test('that every setting uses, the rest of their costs are compared', async () => {
    const summary = await summaryWith({ kafka: attached }, { sink: ['cassandra', 'hbase'] })
    expect(summary).toMatch(/^Recommended: sink hbase\..*it has the least CPU/)
  })
})

test('a replay that was not measured is not taken on trust', async () => {
  expect((await judge({ maxReplayMs: 2000 }, atSecond({ waits: null }))).chosen.commitPeriodMs).toBe(100)
})

test("a real crash's replay counts against a setting, and its latency does not", async () => {
  const options = periods((trial) => {
    if (trial.settings.fault !== 'none') trial.replayed = trial.settings.commitPeriodMs === 1000 ? 15_000 : 100
  })
  const measure = (settings, moment) => (settings.fault === 'none' ? options.measure(settings, moment) : 9000)
  const sweep = { ...options.sweep, fault: ['none', 'kill-processor'] }
  expect((await judge({ p99Ms: 200, maxReplayMs: 2000 }, { ...options, sweep, measure })).chosen.commitPeriodMs).toBe(
    100,
  )
})

test('where every trial crashes, the time that the processor was dead is not taken for replay', async () => {
  const options = periods((trial) => {
    Object.assign(trial, { replayed: 2.5 * trial.settings.commitPeriodMs, waits: { uncommittedMs: 9000 } })
  })
  const { chosen } = await judge({ maxReplayMs: 2000 }, { ...options, fixed: { rate: 5000, fault: 'kill-processor' } })
  expect(chosen.commitPeriodMs).toBe(1000)
})

test('a search that sustained no rate vouches for no latency', async () => {
  const amend = ({ probe, latencyMs }) => {
    Object.assign(probe, { verdict: 'latency', bracket: probe.bracket && { low: 0, high: 100, limit: 'latency' } })
    latencyMs.p99 = 900
  }
  expect((await judge({ p99Ms: 250 }, { fixed: { searchP99Ms: 250 }, amend })).best).toBeNull()
})

test('with no setting that meets it, the nearest is named', async () => {
  const { best, summary } = await judge({ p99Ms: 20 }, periods())
  expect(best).toBeNull()
  expect(summary).toMatch(/^No setting meets the goal of p99 within 20 ms\. Nearest is commitPeriod 100 ms: p99 65 ms/)
})

test('one trial gives no confidence, and the answer says what to run', async () => {
  const { best, summary } = await judge({ p99Ms: 1000 }, { ...periods(), repeats: 1 })
  expect(best).toBeNull()
  expect(summary).toContain('--set repeats=5')
})

test('of several rates, the nearest at or above the goal is judged', async () => {
  const options = {
    sweep: { rate: [1000, 5000, 9000], partitions: [1, 2] },
    measure: ({ rate, partitions }) => rate / 20 / partitions,
  }
  expect((await judge({ p99Ms: 200, rate: 3000 }, options)).chosen).toMatchObject({ rate: 5000, partitions: 2 })
})

test('a search meets a rate under its bracket, and leaves one inside it open', async () => {
  const options = {
    sweep: { partitions: [1, 2] },
    fixed: { searchP99Ms: 250 },
    measure: ({ partitions }) => 5000 * partitions,
  }
  expect((await judge({ p99Ms: 250, rate: 8000 }, options)).chosen.partitions).toBe(2)
  const { candidates } = await judge({ p99Ms: 250, rate: 10_000 }, options)
  expect(candidates.map(({ state }) => state)).toEqual(['unsure', 'missed'])
})

test('no rate above the commit ceiling is met, whatever short trials showed', async () => {
  const options = { fixed: { searchP99Ms: 250 }, measure: () => 3700, plan: () => ({ ceilingRate: 3000 }) }
  expect((await judge({ rate: 3500 }, options)).summary).toContain('its limit allows 3,000/s')
})

test('a backlog judges a rate by its throughput', async () => {
  const options = {
    sweep: { partitions: [1, 2] },
    fixed: { load: 'backlog' },
    measure: ({ partitions }) => 1000 / partitions,
  }
  expect((await judge({ rate: 30_000 }, options)).chosen.partitions).toBe(2)
})

test('of six settings that all miss by a tenth, one is recommended in at most 5 runs in 100', async () => {
  const measure = (_, { random }) => {
    const mood = skewedNoise(random, 0.15)
    return Array.from({ length: 200 }, () => 30 * mood * skewedNoise(random, 0.5))
  }
  const p99Ms = (30 * Math.exp(2.3263 * Math.hypot(0.5, 0.15))) / 1.1
  let wrong = 0
  for (let seed = 0; seed < 60; seed++) {
    const options = { sweep: { partitions: [1, 2, 3, 4, 5, 6] }, fixed: { rate: 1000 }, repeats: 3, seed, measure }
    if ((await judge({ p99Ms }, options)).best) wrong++
  }
  expect(wrong).toBeLessThanOrEqual(3)
})

test.each([
  ['storm', '\ncommit.ms: 1000\n'],
  ['samza', '\ncommit.ms=1000\n'],
])('%s gets the settings that it ran with, in its own syntax', async (processor, line) => {
  const { best, run } = await judge({ p99Ms: 200 }, { ...periods(), fixed: { rate: 5000, processor } })
  expect(readySettings(best.result.point, run)).toContain(line)
})

test('the adapter accepts the printed settings', async () => {
  const { best, run } = await judge({ p99Ms: 200 }, periods())
  const own = 'kafka: 127.0.0.1:9092\ncommand: [cat]\nprogress: line\ninputs: [a]\noutputs: [b]\n'
  expect(checkAdapterConfig(own + readySettings(best.result.point, run), 'adapter.yaml')).toMatchObject({
    commitPeriod: 1000,
    maxUncommitted: 10_000_000,
    parallelism: 1,
  })
})

test.each([
  [['goal.p99=200ms'], 'a replay load has no schedule'],
  [['goal={}'], 'at least one of'],
  [['rate=1000', 'goal.p99=200'], 'needs a unit'],
  [['rate=1000', 'goal.rate=2000'], 'no trial offers over 1,000'],
  [['rate=1000,2000', 'goal.p99=1s'], 'the goal must name one'],
  [['rate=1000', 'goal.maxReplay=20s'], 'Raise the duration'],
  [['load={search: {p99: 1s}}', 'goal.p99=200ms'], 'the search allows a higher latency'],
])('%j is refused before anything starts', async (overrides, message) => {
  await expect(loadScenario('quick', overrides)).rejects.toThrow(message)
})
