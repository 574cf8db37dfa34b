import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import Papa from 'papaparse'
import { expect, test } from 'vitest'
import { writeReport } from '../../../src/report/write-report.ts'
import { kappabench } from '../../support/command.ts'
import { fakeRun, storeFake } from '../../support/fake-run.ts'
import { scratch } from '../../support/scratch.ts'

const stored = (options) => storeFake(scratch(), fakeRun(options))
const csvIn = (...path) =>
  Papa.parse(readFileSync(join(...path), 'utf8').trim(), { header: true, dynamicTyping: true }).data
const compare = (...words) => kappabench('.', 'compare', ...words)

test('a search is reported as its bracket, and its probes are not repeats', async () => {
  const measure = ({ partitions }, { repeat }) => 5000 * partitions + 100 * repeat
  const directory = await stored({ sweep: { partitions: [1, 2] }, fixed: { searchP99Ms: 250 }, repeats: 3, measure })
  const { answer } = await writeReport(directory)
  expect(answer).toContain(
    'The fastest is partitions 2, with a sustained rate of 9,898 to 10,927 samples a second, in 3 searches',
  )
  expect(csvIn(directory, 'summary.csv')[0]).toMatchObject({
    ...{ verdict: 'slower', trials: 3, sustainedRate: 5096 },
    ...{ 'bracket.low': 4998, 'bracket.high': 5623, 'bracket.limit': 'backlog' },
  })
  expect(csvIn(directory, 'charts', 'latency-by-rate-1.csv')).toHaveLength(2 * 3 * 5)
})

test("a crash's cost is set against the throughput of the same period, and drawn over time", async () => {
  const commitPeriod = [500, 2000]
  const directory = await stored({
    sweep: [
      { load: ['backlog'], commitPeriod },
      { rate: [1000], fault: ['kill-processor'], commitPeriod },
    ],
    measure: ({ commitPeriodMs }) => 1e6 / commitPeriodMs,
    amend(trial, detail) {
      if (trial.settings.fault === 'none') return
      const fault = { atMs: 1000, undoneMs: 1500, commitPhase: 0.5, caughtUp: true }
      Object.assign(trial, { fault, recoveryMs: 900 + trial.repeat, replayed: trial.settings.commitPeriodMs / 2 })
      detail.series = { stepMs: 1000, sent: [1000, 2000, 3000], seen: [990, 990, 3000], worstLatencyMs: [9, null, 900] }
      detail.gauges = { atMs: [0, 2000], values: { 'Queue length': [0, 7] } }
    },
  })
  const { table } = await writeReport(directory)
  expect(table).toMatch(/903 ms \(901 ms to 905 ms\) │ 250 \(250\)/)
  const dots = csvIn(directory, 'charts', 'crash-cost.csv').slice(0, 2)
  expect(dots.map(({ label, x, y }) => [label, x, y])).toEqual([
    ['500 ms', 10_000, 250],
    ['2 s', 40_000, 1000],
  ])
  const [timeline] = readdirSync(join(directory, 'charts')).filter((name) => /^over-time.*csv$/.test(name))
  const heights = (title) =>
    csvIn(directory, 'charts', timeline).flatMap(({ yTitle, y }) => (yTitle === title ? y : []))
  expect(heights('Samples/s')).toEqual([990, 0, 2010, 1000, 1000, 1000])
  expect(heights('Queue length')).toEqual([0, null, 7])
})

test('a goal gives a front, settings to paste, and a miss that the run can exit on', async () => {
  const options = (p99Ms) => ({
    ...{ sweep: { parallelism: [1, 2, 4], acks: ['all', '1'] }, fixed: { rate: 1000 } },
    measure: ({ parallelism, acks }, { repeat }) => (acks === 'all' ? 400 : 500) / parallelism + 3 * repeat,
    amend: (trial) =>
      Object.assign(trial.cpuSeconds, { processor: trial.settings.parallelism + trial.settings.acks.length / 4 }),
    report: { goal: { p99Ms, rate: null, maxReplayMs: null, minimise: 'cpu' } },
  })
  expect((await writeReport(await stored(options(50)))).goalMissed).toBe(true)
  const directory = await stored(options(250))
  const { answer, table, goalMissed } = await writeReport(directory)
  expect(goalMissed).toBe(false)
  expect(answer).toMatch(/^Recommended: parallelism 2, acks all\./)
  expect(table).toContain('\nparallelism: 2\n')
  expect(csvIn(directory, 'charts', 'trade-off.csv').filter(({ series }) => series === 'front')).toHaveLength(6)
})

test('an unchecked point has its time, and is said to be unchecked', async () => {
  const { answer, table } = await writeReport(
    await stored({ amend: (trial) => Object.assign(trial, { status: 'unchecked' }) }),
  )
  expect(answer).toMatch(/time of 1 s.*\n.*unchecked/)
  expect(table).toMatch(/1 s.*unchecked/)
})

test("compare's exit code is its verdict, and a user's text stays text in its Markdown", async () => {
  const sweep = { 'native.kafka.x': ['a|b\n# `c` <img> @all'] }
  const [base, slow, single] = await Promise.all(
    [{}, { measure: () => 2000 }, { repeats: 1 }].map((more) => stored({ sweep, ...more })),
  )
  const { code, stdout } = await compare(base, slow)
  expect(code).toBe(3)
  expect(stdout).toContain(
    '\n| `` native.kafka.x a\\|b # `c` <img> @all `` | 1 s (1 s) | 2 s (2 s) | +100% (+100% to +100%) | **worse** |\n',
  )
  const lenient = await compare(base, slow, '--json', '--tolerance', '5%,2s')
  expect([lenient.code, JSON.parse(lenient.stdout)]).toMatchObject([
    0,
    { outcome: 'pass', tolerance: { share: 0.05, ms: 2000 } },
  ])
  expect((await compare(base, single)).code).toBe(4)
  expect((await compare(base, slow, '--tolerance', '10')).code).toBe(2)
})
