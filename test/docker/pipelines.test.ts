import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { readRun } from '../../src/results/run-store.ts'
import { workRoot } from '../../src/runtimes/cache.ts'
import { start } from '../support/command.ts'
import { scratch } from '../support/scratch.ts'
import { containersOf, inspect, NO_JAVA } from './engine.ts'

const SMALL = 'jit: quick\nwarmUps: 0\nrepeats: 1\ncommitPeriod: 200ms\n'
const HERD = 'input: { herd: { cows: 7, seconds: 6 } }\n'

function run(scenario, files = {}) {
  const cwd = scratch({ 'scenario.yaml': SMALL + scenario, ...files })
  return { ...start(cwd, ['run', 'scenario.yaml', '--out', 'out'], NO_JAVA), out: join(cwd, 'out') }
}

describe('run, on real servers (runtime: docker)', () => {
  test('all nine processor and store pairs give right rows, and auto records the engine', async () => {
    const { child, ended, out } = run(
      `${HERD}sweep: { processor: [adapter, storm, samza], sink: [cassandra, hbase, druid] }`,
    )
    const { code, stderr } = await ended
    expect(code, stderr).toBe(0)
    const { run: header, trials } = await readRun(out)
    expect(new Set(trials.map(({ settings }) => settings.processor + settings.sink)).size).toBe(9)
    for (const trial of trials) {
      expect(trial, trial.reason).toMatchObject({
        status: 'ok',
        rows: { expected: 42, lost: 0, duplicated: 0, wrong: 0 },
      })
      for (const role of ['broker', 'processor', 'sink']) expect(trial.peakMemoryBytes[role]).toBeGreaterThan(50e6)
    }
    for (const role of ['broker', 'processor', 'sink'])
      expect(trials.some(({ cpuSeconds }) => cpuSeconds[role] > 0)).toBe(true)
    expect(header).toMatchObject({ runtime: 'docker', versions: { java: expect.stringMatching(/^25/) } })
    expect(header.engine.memoryBytes).toBeGreaterThan(1e9)
    expect(readFileSync(join(out, 'report.html'), 'utf8')).toMatch(/docker/i)
    expect(containersOf(child.pid)).toEqual([])
  }, 900_000)

  test("a user's script, with a file beside it, runs in the adapter's container and survives its kill", async () => {
    const files = {
      'label.sh': 'read -r label < label.txt; while read -r line; do echo "$label$line"; done',
      'label.txt': 'line-\n',
      'lines.txt': Array.from({ length: 300 }, (_, index) => `${index}\n`).join(''),
    }
    const workload = 'workload: { command: [sh, label.sh], progress: line }\ninput: { lines: lines.txt }\n'
    const fault = 'load: { rate: 100, duration: 3s }\nfault: kill-processor\n'
    const { ended, out } = run(`${workload}${fault}runtime: docker\nsink: kafka`, files)
    const { code, stderr } = await ended
    expect(code, stderr).toBe(0)
    expect((await readRun(out)).trials).toMatchObject([{ status: 'ok', rows: { expected: 300, lost: 0, wrong: 0 } }])
  })

  test('a container that is killed for memory is a result, and the sweep goes on', async () => {
    const { ended, out } = run(`${HERD}runtime: docker\nsink: kafka\nsweep: { processorMemory: [40MB, 1GB] }`)
    const { code, stderr } = await ended
    expect(code, stderr).toBe(0)
    const { trials } = await readRun(out)
    expect(Object.fromEntries(trials.map(({ settings, status }) => [settings.processorMemoryBytes, status]))).toEqual({
      40e6: 'out-of-memory',
      1e9: 'ok',
    })
  })

  test('limits reach the containers, ports stay on the loopback, and Ctrl-C leaves nothing', async () => {
    const limits = 'brokerMemory: 900MB\nbrokerCpus: 1.5\nprocessorMemory: 700MB\nprocessorCpus: 0.5\n'
    const { child, ended } = run(`${HERD}${limits}runtime: docker\nsink: kafka\nload: { rate: 700, duration: 600s }`)
    // Short-lived containers come and go first, and one may be gone before it is inspected.
    const settled = () => {
      const all = inspect(containersOf(child.pid))
      expect(all).toHaveLength(3)
      expect(all.flatMap(({ Args }) => Args)).toContain('kafka.Kafka')
      return all
    }
    const containers = await vi.waitFor(settled, { timeout: 120_000, interval: 500 })
    const limitsOf = ({ Name, HostConfig }) => [Name.split('-').at(-1), [HostConfig.Memory, HostConfig.NanoCpus]]
    expect(Object.fromEntries(containers.map(limitsOf))).toEqual({
      anchor: [0, 0],
      kafka: [900e6, 1.5e9],
      adapter: [700e6, 0.5e9],
    })
    const published = containers.flatMap(({ NetworkSettings }) => Object.values(NetworkSettings.Ports).flat())
    expect(published.map(({ HostIp }) => HostIp)).toEqual(['127.0.0.1', '127.0.0.1'])
    child.kill('SIGINT')
    expect((await ended).code).toBe(130)
    expect(containersOf(child.pid)).toEqual([])
    expect(readdirSync(workRoot()).filter((name) => name.startsWith(`${child.pid}-`))).toEqual([])
  })

  test('doctor asks for no JDK', async () => {
    const { code, stdout } = await start(scratch(), ['doctor'], NO_JAVA).ended
    expect(stdout).toMatch(/^ok +Docker: \d.*\noptional Java:/m)
    expect(code).toBe(0)
  })
})
