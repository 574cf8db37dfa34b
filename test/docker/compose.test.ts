import { execFile } from 'node:child_process'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, onTestFinished, test } from 'vitest'
import { packageFile } from '../../src/model/package-file.ts'
import { readRun } from '../../src/results/run-store.ts'
import { jarsDirectory } from '../../src/runtimes/cache.ts'
import { start } from '../support/command.ts'
import { scratch } from '../support/scratch.ts'
import { inspect, NO_JAVA } from './engine.ts'

const SERVERS = ['kafka', 'cassandra', 'hbase', 'druid']

test('the compose stack starts on the loopback, and its scenario attaches to it with no JDK (runtime: process)', async () => {
  // The jars come from this machine's cache, since the engine may have no network.
  const volumes = [{ type: 'bind', source: jarsDirectory(), target: '/cache/jars', read_only: true }]
  const services = Object.fromEntries(SERVERS.map((name) => [name, { volumes }]))
  const cwd = scratch({ 'jars.json': JSON.stringify({ services }) })
  const project = ['-p', 'kappabench-test', '-f', packageFile('docker/compose.yaml'), '-f', join(cwd, 'jars.json')]
  const env = { ...process.env, KAPPABENCH_JIT: 'quick' }
  const compose = async (...args) =>
    (await promisify(execFile)('docker', ['compose', ...project, ...args], { env })).stdout
  onTestFinished(() => compose('down', '--volumes'), 120_000)

  // This fails if another server has one of the ports, so the scenario meets only ours.
  await compose('up', '--build', '--wait', '--wait-timeout', '400').catch(async ({ message }) =>
    expect.fail(message + (await compose('logs', '--tail', '30'))),
  )
  const containers = inspect((await compose('ps', '--quiet')).trim().split('\n'))
  const published = containers.flatMap(({ NetworkSettings }) => Object.values(NetworkSettings.Ports).flat())
  expect(new Set(published.map(({ HostIp }) => HostIp))).toEqual(new Set(['127.0.0.1']))

  const small = ['repeats=1', 'warmUps=0', 'input.herd.seconds=3', 'commitPeriod=200ms'].flatMap((set) => [
    '--set',
    set,
  ])
  const { code, stderr } = await start(cwd, ['run', 'compose-stack', '--out', 'out', ...small], NO_JAVA).ended
  expect(code, stderr).toBe(0)
  const { trials } = await readRun(join(cwd, 'out'))
  expect(trials).toMatchObject(Array(3).fill({ status: 'ok', rows: { expected: 30, lost: 0, wrong: 0 } }))
}, 900_000)
