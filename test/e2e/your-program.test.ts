import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { readRun } from '../../src/results/run-store.ts'
import { kappabench } from '../support/command.ts'
import { numbered, writeScenario } from '../support/program-scenario.ts'
import { scratch } from '../support/scratch.ts'
import { openTestBench } from '../support/test-bench.ts'

const files = { 'data.txt': numbered(3000, 7) }
const shared = { input: { lines: 'data.txt', key: 1 }, partitions: 3, parallelism: 2 }
const programs = {
  line: '{ print $1, sum[$1] += $2 }',
  whole: '{ sum[$1] += $2 } END { for (key in sum) print key, sum[key] }',
  chunk: '$2 % 3 == 0 { print $1, 1 }',
  marked: '++n[$2] % 5 == 0 { print $1 "\\t" $2, n[$2]; next } { print $1 }',
}
const keysFor = (progress) => ({
  ...shared,
  workload: { command: ['awk', '-f', 'mine.awk'], progress },
  output: { key: 'text', total: 'integer' },
})

describe('a program of your own, on a real broker (runtime: process)', () => {
  let bench: Awaited<ReturnType<typeof openTestBench>>
  beforeAll(async () => {
    bench = await openTestBench()
  })
  afterAll(() => bench.close())

  test.each([
    ['line', 'replay', 3000],
    ['whole', 'backlog', 7],
    ['chunk', 'replay', 1000],
    ['marked', 'backlog', 595],
  ])('%s under %s gives the direct run’s rows', async (progress, load, expected) => {
    const trial = await bench.programTrial({ ...keysFor(progress), load }, { ...files, 'mine.awk': programs[progress] })
    expect(trial).toMatchObject({ status: 'ok', rows: { expected, lost: 0, wrong: 0, duplicated: 0 } })
    expect(trial.processingMs).toBeGreaterThan(0)
    expect(trial.direct.processingMs).toBeGreaterThan(0)
  })

  test.each([
    ['line', true],
    ['marked', true],
    ['whole', false],
  ])('%s under a paced load keeps its state across laps', async (progress, hasDirectLatency) => {
    const keys = { ...keysFor(progress), load: { rate: 10_000, duration: '700ms' } }
    const trial = await bench.programTrial(keys, { ...files, 'mine.awk': programs[progress] })
    expect(trial).toMatchObject({ status: 'ok', records: 7000, latencyMs: { p50: expect.any(Number) } })
    expect(trial.direct.latencyMs !== null).toBe(hasDirectLatency)
  })

  test.each([
    ['drops', '$2 != 5', { lost: 1, wrong: 0 }],
    ['alters', '$2 == 5 { $2 = "x" } 1', { lost: 0, wrong: 1 }],
    ['adds', '1; END { print }', { lost: 0, wrong: 1 }],
  ])('a program that %s a row in the trial is incorrect', async (_, changed, rows) => {
    const keys = { workload: { command: ['awk', '-f', 'mine.awk'] } }
    const trial = await bench.programTrial(keys, { 'mine.awk': '1' }, (folder) =>
      writeFileSync(join(folder, 'mine.awk'), changed),
    )
    expect(trial).toMatchObject({ status: 'incorrect', rows, processingMs: null, direct: null })
  })

  test('one whose output varies is unchecked, and timed to its end', async () => {
    const keys = { workload: { command: ['sh', '-c', 'cat; echo $$; sleep 0.5'], compare: false } }
    const trial = await bench.programTrial(keys)
    expect(trial).toMatchObject({ status: 'unchecked', rows: { expected: 13, lost: 0 } })
    expect(trial.processingMs).toBeGreaterThan(500)
  })
})

test('two commands are compared, resumed from another folder and reported (runtime: process)', async () => {
  const quick = { runtime: 'process', jit: 'quick', warmUps: 1, repeats: 1 }
  const sweep = { command: [['cat'], ['awk', '-f', 'mine.awk']] }
  const { file } = writeScenario({ ...quick, workload: { progress: 'line' }, sweep }, { 'mine.awk': '{ print $2 }' })
  const out = join(scratch(), 'run')
  const run = (...args) => kappabench(scratch(), 'run', ...args)
  await run(file, '--out', out)
  const { stdout } = await run('--resume', '--out', out, '--set', 'repeats=2')
  expect((await readRun(out)).trials.map(({ status }) => status)).toEqual(['ok', 'ok', 'ok', 'ok'])
  expect(stdout).toContain("of the direct run's throughput")
  expect(readFileSync(join(out, 'report.html'), 'utf8')).toContain('Through the adapter')
})
