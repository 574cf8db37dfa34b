import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { readRun, readTrialDetail } from '../../src/results/run-store.ts'
import { kappabench, start } from '../support/command.ts'
import { descendantsOf, isRunning } from '../support/descendants.ts'
import { scratch } from '../support/scratch.ts'

const SMALL = `runtime: process
jit: quick
warmUps: 0
repeats: 2
sink: kafka
input: { herd: { cows: 1, seconds: 30 } }
maxUncommitted: 1000
sweep: { commitPeriod: [100ms, 400ms] }
`

describe('run, on real servers (runtime: process)', () => {
  test("stores a recording's windows in Cassandra, and reports on them", async () => {
    // Three seconds at 10 Hz and a stub. In each, Gx is 0 to 9 and Rx is twice that.
    const rows = Array.from(
      { length: 33 },
      (_, index) => `${(462_520_305 + index / 10).toFixed(1)},${2 * (index % 10)},${index % 10}`,
    )
    const cwd = scratch({ "<b>=Daisy's.csv": `Timestamp,RotRate_X,GravAcc_X\r\n${rows.join('\r\n')}\r\n` })
    const sets = [
      "input.recording=<b>=Daisy's.csv",
      'runtime=process',
      'jit=quick',
      'repeats=2',
      'commitPeriod=1s',
      'maxUncommitted=5,80MB',
    ]
    const { code, stdout, stderr } = await kappabench(cwd, 'run', ...sets.flatMap((set) => ['--set', set]))
    expect(code, stderr).toBe(0)
    expect(stderr).toMatch(/Left out 1 of 4 windows[\s\S]*Skipped maxUncommitted 5\. A limit of 5 would stall/)
    const directory = join(cwd, /^Report: (results\/local\/.*)\/report\.html$/m.exec(stdout)[1])
    const { run, trials } = await readRun(directory)
    expect(trials).toMatchObject(
      [1, 2].map((repeat) => ({
        repeat,
        status: 'ok',
        samples: 30,
        rows: { expected: 3 },
        settings: { sink: 'cassandra' },
      })),
    )
    const sd = Math.sqrt(82.5 / 9)
    const [first] = (await readTrialDetail(directory, trials[0].id)).firstRows.cassandra
    expect(first.values).toEqual([
      "<b>=Daisy's",
      0,
      10,
      4.5,
      expect.closeTo(sd, 12),
      9,
      expect.closeTo(2 * sd, 12),
      expect.any(String),
    ])
    expect(JSON.stringify(run)).not.toContain(cwd)
    expect(readFileSync(join(directory, 'report.html'), 'utf8')).not.toContain('<b>=Daisy')
    expect(readdirSync(join(directory, 'charts'))).toEqual(
      expect.arrayContaining([expect.stringMatching(/\.png$/), expect.stringMatching(/\.svg$/)]),
    )
  })

  test('leaves no process after Ctrl-C or kill -9, and resumes with only the missing trials', async () => {
    const cwd = scratch({ 's.yaml': SMALL })
    const trialsFile = join(cwd, 'out/trials.jsonl')
    async function interrupt(signal, args) {
      const { child, ended, printed } = start(cwd, args)
      await printed('[1/')
      const processes = descendantsOf(child.pid)
      expect(processes.length).toBeGreaterThanOrEqual(4)
      child.kill(signal)
      const result = await ended
      await expect.poll(() => processes.filter(isRunning), { timeout: 10_000 }).toEqual([])
      return result
    }
    const { code, stderr } = await interrupt('SIGINT', ['run', 's.yaml', '--out', 'out'])
    expect([code, stderr]).toEqual([130, expect.stringContaining('kappabench run --resume --out out')])
    await interrupt('SIGKILL', ['run', '--resume', '--out', 'out'])
    const before = readFileSync(trialsFile, 'utf8')
    appendFileSync(trialsFile, '{"id": "half a li')

    expect(await kappabench(cwd, 'run', 's.yaml', '--out', 'out')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('already holds a run'),
    })
    expect(
      (await kappabench(cwd, 'run', 's.yaml', '--resume', '--out', 'out', '--set', 'commitPeriod=100ms,400ms,50ms'))
        .code,
    ).toBe(0)
    const { run, trials } = await readRun(join(cwd, 'out'))
    expect(readFileSync(trialsFile, 'utf8').startsWith(before)).toBe(true)
    expect(
      trials.map(({ settings, repeat, status }) => `${settings.commitPeriodMs} ${repeat} ${status}`).sort(),
    ).toEqual([100, 400, 50].flatMap((period) => [`${period} 1 ok`, `${period} 2 ok`]))

    async function refusal(changes, ...args) {
      writeFileSync(join(cwd, 'out/run.json'), JSON.stringify({ ...run, ...changes }))
      const { code, stderr } = await kappabench(cwd, 'run', '--resume', '--out', 'out', ...args)
      expect(code).toBe(2)
      return stderr
    }
    expect(await refusal({ machine: { ...run.machine, id: 'other' } })).toContain('ran on another machine')
    expect(await refusal({ versions: { ...run.versions, kafka: '3.9.0' } })).toContain('kafka version 3.9.0')
    expect(await refusal({}, '--set', 'input.herd.seed=2')).toContain('its input')
    expect(await refusal({}, '--set', 'acks=1')).toContain('it has trials with acks all')
    expect(await refusal({ formatVersion: 99 })).toContain('format version 99')
  })

  test('gives the end of the log of a server that dies, and exits with 1', async () => {
    const cwd = scratch({ 's.yaml': `${SMALL}native: { kafka: { num.io.threads: many } }\n` })
    const { code, stderr } = await kappabench(cwd, 'run', 's.yaml', '--set', 'repeats=1', '--set', 'commitPeriod=1s')
    expect([code, stderr]).toEqual([1, expect.stringContaining('Invalid value many for configuration num.io.threads')])
    expect(stderr).not.toMatch(/^\s+at /m)
  })
})

describe('with no server', () => {
  test.each([
    [['run', 'bad.yaml'], 'bad.yaml:2:3 unknown setting "comitPeriod". Did you mean "commitPeriod"?'],
    [['run', 'tunning'], 'Did you mean "tuning"?'],
    [['run', '--set', 'input.recording=bad.csv'], 'bad.csv:3'],
    [['run', '--set', 'parallelism=2', '--set', 'input.herd.seconds=1'], 'No point of this scenario can run'],
    [['run', '--resume'], 'no run to resume'],
    [['run', '--out', '.'], 'is not empty'],
    [['run', '--fast'], "unknown option '--fast'"],
    [['report', 'nowhere'], 'has no run.json'],
    [['init', 'bad.yaml'], 'already exists'],
  ])('%j exits with 2, names the cause and stores nothing', async (args, cause) => {
    const cwd = scratch({
      'bad.yaml': 'sweep:\n  comitPeriod: [1s]\n',
      'bad.csv': 'Timestamp,GravAcc_X,RotRate_X\n1,0,0\n1.1,moo,0\n',
    })
    const { code, stderr } = await kappabench(cwd, ...args)
    expect([code, stderr]).toEqual([2, expect.stringContaining(cause)])
    expect(stderr).not.toMatch(/^\s+at /m)
    expect(readdirSync(cwd).sort()).toEqual(['bad.csv', 'bad.yaml'])
  })

  test('init copies a scenario that list shows, and a dry run of it lists its trials without Java', async () => {
    const cwd = scratch()
    expect((await kappabench(cwd, 'list')).stdout).toMatch(/^quick +30 trials/)
    expect((await kappabench(cwd, 'init')).code).toBe(0)
    const { code, stdout } = await start(cwd, ['run', 'scenario.yaml', '--dry-run'], { JAVA_HOME: cwd }).ended
    expect([code, stdout.match(/, repeat \d$/gm).length]).toEqual([0, 30])
    expect(stdout).toMatch(/^Estimated time: \d+ (s|min)$/m)
    expect(readdirSync(cwd)).toEqual(['scenario.yaml'])
  })

  test.each(['doctor', 'run'])('%s gives the line that installs a missing JDK', async (command) => {
    const cwd = scratch()
    const { code, stdout, stderr } = await start(cwd, [command], { JAVA_HOME: cwd }).ended
    expect([code, stdout + stderr]).toEqual([2, expect.stringMatching(/need JDK 25.*\n.*install/)])
  })

  test("clean removes leftovers and jars, but not a live run's", async () => {
    const live = `work/${process.pid}-live`
    const cache = scratch({
      'jars/kafka/a.jar': '',
      'work/99999999-dead/records': '',
      [`${live}/records`]: '',
      'mine.txt': '',
    })
    const clean = () => start(cache, ['clean'], { KAPPABENCH_CACHE: cache }).ended
    const present = () => ['jars', 'work/99999999-dead', live, 'mine.txt'].map((path) => existsSync(join(cache, path)))
    await clean()
    expect(present()).toEqual([true, false, true, true])
    rmSync(join(cache, live), { recursive: true })
    await clean()
    expect(present()).toEqual([false, false, false, true])
  })
})
