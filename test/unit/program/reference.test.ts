import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { fitLoad } from '../../../src/inputs/prepared-input.ts'
import { rebasePaths } from '../../../src/scenario/input-paths.ts'
import { loadScenario, reloadScenario } from '../../../src/scenario/load-scenario.ts'
import { openWorkloadOf } from '../../../src/workloads/workloads.ts'
import { never, numbered, plan, referenceOf, rowsOf, writeScenario } from '../../support/program-scenario.ts'
import { scratch } from '../../support/scratch.ts'

const awk = (text, progress, more = {}) => ({ workload: { command: ['awk', text], progress, ...more } })
const keyed = { input: { lines: 'data.txt', key: 1 } }
const six = { 'data.txt': numbered(6) }

describe('the reference is the program on each share, with the ids that the adapter gives', () => {
  const shared = { ...keyed, partitions: 3, parallelism: 2 }
  test.each([
    ['line', '{ print $1, ++n[$1] }', ['0:1 k0 1', '1:1 k1 1', '2:1 k2 1', '0:2 k0 2', '1:2 k1 2', '2:2 k2 2']],
    ['whole', '{ sum += $2 } END { print sum }', ['0:1 14', '1:1 7']],
    ['chunk', '$2 > 2 { print $2 }', ['0:1 4', '1:1 5', '2:1 3', '2:2 6']],
    ['marked', '++n[$2] == 2 { print $1 "\\t" $3; next } { print $1 }', ['0:1 4', '1:1 5', '2:1 6']],
  ])('%s', async (progress, text, rows) => {
    expect(await referenceOf({ ...awk(text, progress), ...shared }, six)).toEqual(rows)
  })

  test('a marked row is due with the record that its mark names', async () => {
    const { points } = await plan({ ...awk('$3 % 2 == 0 { print $1 "\\t" $3 }', 'marked'), ...shared }, six)
    expect((await rowsOf(points[0])).map(({ due }) => due)).toEqual([2, 4, 6])
  })

  test.each([' ', ',', '\\t', ';'])('typed columns with "%s" between', async (separator) => {
    const keys = { ...awk(`{ print $1 "${separator}" $2 / 2 }`, 'line'), output: { key: 'text', half: 'double' } }
    expect((await rowsOf((await plan(keys)).points[0]))[0].values).toEqual(['k0', 0.5])
  })
})

test.each([
  ['a filter as line', awk('$2 > 2', 'line'), /one output line for each input line.* on 12, .* printed 10/],
  ['a sort as line', { workload: { command: ['sort'], progress: 'line' } }, /depends on the later ones/],
  ['a counter as chunk', awk('{ print NR }', 'chunk'), /no state.*two chunks/],
  ['no marks', awk('{ print $2 }', 'marked'), /printed "k0", but .* start with a mark/],
  ['a mark from the future', awk('{ print "0:99\\tx" }', 'marked'), /no record with that mark/],
  ['varying output', { workload: { command: ['sh', '-c', 'cat; echo $$'] } }, /compare: false/],
  ['state across partitions', { ...awk('{ print NR, $2 }', 'line'), partitions: 2 }, /interleaved/],
  ['a crash', { workload: { command: ['sh', '-c', 'echo oh dear >&2; exit 3'] } }, /code 3.*oh dear/s],
  ['no output', awk('0', 'whole'), /printed no row/],
  ['a missing command', { workload: { command: ['no-such-program'] } }, /not on the PATH/],
  ['a wrong type', { ...awk('1', 'line'), output: { a: 'integer', b: 'integer' } }, /printed "k0 1".*not an integer/],
  ['output that is not UTF-8', { workload: { command: ['sh', '-c', "cat; printf '\\377'"] } }, /not UTF-8/],
  ['no command', {}, /needs a program/],
  ['no lines', { ...awk('1', 'line'), input: {} }, /needs its records/],
  ['a reserved column', { ...awk('1', 'line'), output: { seq: 'text' } }, /scenario.yaml:\d+:\d+ output.seq/],
])('%s is refused before any server starts', async (_, keys, message) => {
  await expect(plan(keys)).rejects.toThrow(message)
})

test('a program whose output varies can opt out', async () => {
  const { points, summary } = await plan({ workload: { command: ['sh', '-c', 'cat; echo $$'], compare: false } })
  expect(points[0].input.program.compare).toBe(false)
  expect(summary.notes.join()).toContain('not compared')
})

test('engines and records of several samples are skipped with a reason', async () => {
  const sweep = [{ processor: ['adapter', 'storm'] }, { samplesPerRecord: [2] }]
  const { points } = await plan({ ...awk('1', 'line'), sweep })
  expect(points.map(({ plan }) => plan.skipped)).toEqual([
    null,
    expect.stringContaining('Only the adapter'),
    expect.stringContaining('single lines'),
  ])
})

test('a whole program is skipped where a restart would renumber its rows, or start it from the beginning', async () => {
  const sweep = [{ fault: ['kill-processor'], partitions: [2], parallelism: [1, 2] }, { scaling: ['replace'] }]
  const { points } = await plan({ ...awk('1', 'whole'), sweep })
  expect(points.map(({ plan }) => plan.skipped)).toEqual([
    expect.stringContaining('renumbered'),
    null,
    expect.stringContaining('each switch-over'),
  ])
})

test('each command of an axis has its own reference', async () => {
  const { points } = await plan({ sweep: { command: [['cat'], ['sed', '-f', 'mine.sed']] } }, { 'mine.sed': 's/k/x/' })
  expect(await Promise.all(points.map(async (point) => (await rowsOf(point))[0].values))).toEqual([['k0 1'], ['x0 1']])
})

test('a paced load carries state across laps, and one reference serves every shorter load', async () => {
  const command = ['sh', '-c', 'awk \'{ print NR } END { print NR >> "runs" }\'']
  const keys = { workload: { command, progress: 'line' }, duration: '1s', sweep: { rate: [20, 50, 30] } }
  const { points, planner, directory } = await plan(keys)
  const runs = () => readFileSync(join(directory, 'runs'), 'utf8').trim().split('\n').map(Number)
  expect(await Promise.all(points.map(async (point) => (await rowsOf(point)).at(-1).values[0]))).toEqual([
    '20',
    '50',
    '30',
  ])
  expect(fitLoad({ samples: 300_000, rate: null }, points[0].input).samples).toBe(20)
  for (const rate of [40, 80, 60, 70])
    await planner.planProbe({ ...points[0], settings: { ...points[0].settings, rate } })
  // The 25 is the check of the progress mode.
  expect(runs()).toEqual([50, 25, 80])
})

test('paths start from the scenario, survive a resume, and a changed program changes the digest', async () => {
  const { file, directory } = writeScenario({ workload: { command: ['awk', '-f', 'mine.awk'] } }, { 'mine.awk': '1' })
  const { scenario, document } = await loadScenario(file)
  const out = scratch()
  const resumed = reloadScenario({ document: rebasePaths(document, '.', out), scenario }, out, []).scenario
  const digestOf = async (one) => (await openWorkloadOf(one, never)).summary.digest
  const before = await digestOf(scenario)
  expect(await digestOf(resumed)).toBe(before)
  writeFileSync(join(directory, 'mine.awk'), '2')
  expect(await digestOf(resumed)).not.toBe(before)
})

describe('the direct run', () => {
  const slowStart = { workload: { command: ['sh', '-c', 'sleep 0.5; cat'], progress: 'line' } }

  test('counts only the start-up that the trial counted', async () => {
    const [{ workload }] = (await plan(slowStart)).points
    const timeWith = async (headStartMs) =>
      (await workload.runDirectly({ load: { samples: 12, rate: null }, headStartMs }, never)).processingMs
    const cold = await timeWith(0)
    expect(cold).toBeGreaterThan(450)
    expect(await timeWith(700)).toBeLessThan(cold - 200)
  })

  test('shows buffering as latency', async () => {
    const command = ['sh', '-c', 'lines=$(cat); echo "$lines"']
    const [{ workload }] = (await plan({ workload: { command, progress: 'line' } })).points
    const { latencyMs } = await workload.runDirectly({ load: { samples: 11, rate: 25 }, headStartMs: 0 }, never)
    expect(latencyMs.p50).toBeGreaterThanOrEqual(199)
    expect(latencyMs.max - latencyMs.p50).toBeCloseTo(200, -1)
  })

  test('that fails gives its cause and no time', async () => {
    const command = ['sh', '-c', 'test ! -e broken && cat']
    const { points, directory } = await plan({ workload: { command } })
    writeFileSync(join(directory, 'broken'), '')
    const direct = await points[0].workload.runDirectly({ load: { samples: 12, rate: null }, headStartMs: 0 }, never)
    expect(direct).toMatchObject({ processingMs: null, failure: expect.stringContaining('code 1') })
  })
})
