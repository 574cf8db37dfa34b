import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { addressText } from '../../src/model/endpoint.ts'
import { sleep } from '../../src/model/time.ts'
import { processors } from '../../src/processors/processors.ts'
import { stormSubmitter } from '../../src/processors/storm/processor.ts'
import { readRun } from '../../src/results/run-store.ts'
import { jarsDirectory } from '../../src/runtimes/cache.ts'
import { ControlChannel } from '../../src/runtimes/control-channel.ts'
import { freePorts } from '../../src/runtimes/free-ports.ts'
import { processRuntime } from '../../src/runtimes/process-runtime.ts'
import { start } from '../support/command.ts'
import { asStored, contentsOf, driveJob, patiently } from '../support/driven-job.ts'
import { isLoopback, listeners } from '../support/listeners.ts'
import { makeCertificates, PASSWORD, startSecuredCassandra, startSecuredKafka } from '../support/secured-servers.ts'
import { startStormCluster } from '../support/storm-cluster.ts'
import { herd } from '../support/test-bench.ts'
import { never, openTestServers } from '../support/test-servers.ts'

let servers
let kafka
let cassandra
let certificates
let workload
let contents
beforeAll(async () => {
  servers = await openTestServers()
  certificates = makeCertificates(servers.directory)
  kafka = await startSecuredKafka(servers, certificates, { 'auto.create.topics.enable': true })
  workload = await herd(7, 4)
  contents = await contentsOf(workload)
})
afterAll(() => servers.close())

const channels = new Map()
async function openJob(host, parts = {}) {
  if (!channels.has(host)) channels.set(host, new ControlChannel(host.name, (await servers.start(host)).running))
  return driveJob({ channel: () => channels.get(host), open: kafka.open, workload, broker: kafka.endpoint, ...parts })
}

const kafkaWith = (login) => ({ ...kafka.endpoint, login: { ...kafka.endpoint.login, ...login } })
async function inCassandra() {
  cassandra ??= await startSecuredCassandra(servers, certificates)
  return { kind: 'cassandra', endpoint: cassandra.endpoint }
}
const logOf = (name) => readFileSync(join(servers.logDirectory, `${name}.log`), 'utf8')

async function expectEveryRow(job) {
  await expect.poll(job.committed, patiently).toBe(contents.records.length + 1)
  expect(await job.rows()).toEqual(asStored(contents.rows))
}

describe.each(['storm', 'samza'])('%s with secured services (runtime: process)', (processor) => {
  const { host } = processors[processor]
  afterAll(() => servers.pool.stop(processor))

  test.each([
    ['PLAIN', 'kafka'],
    ['SCRAM-SHA-512', 'cassandra'],
  ])('it logs in with %s over TLS, past a dead first address, and writes to %s', async (mechanism, sink) => {
    const [deadPort] = await freePorts(1)
    const { port } = kafka.endpoint
    const broker = { ...kafkaWith({ mechanism }), port: deadPort, others: [{ host: '127.0.0.1', port }] }
    const job = await openJob(host, { store: sink === 'cassandra' ? await inCassandra() : {} })
    const effective = await job.start({ broker })
    await job.send(contents.records)
    await expectEveryRow(job)
    const made = (await job.topics()).filter((name) => name.includes(job.name) && !/(\d|_rows)$/.test(name))
    expect(made).toEqual(processors[processor].topicsOf(job.name))
    expect(JSON.stringify(effective) + logOf(processor)).not.toContain(PASSWORD)
  })

  test.each([
    ['a wrong login', () => kafkaWith({ user: 'stranger' }), /Authentication failed/],
    ['an unknown authority', () => ({ ...kafka.endpoint, tls: {} }), /valid certification path/],
  ])('%s fails the start', async (_, broker, message) => {
    await expect((await openJob(host)).start({ broker: broker() })).rejects.toThrow(message)
  })
})

describe('a topology on a Storm cluster (runtime: process)', () => {
  let storm
  beforeAll(async () => {
    storm = await startStormCluster(servers)
  })
  const submit = (changes, parts = {}, host = stormSubmitter) =>
    openJob(host, { nimbus: storm.endpoint, changes: { processorMemoryBytes: 256e6, ...changes }, ...parts })

  test('its classes load on Java 17, which a cluster may still run', async () => {
    const { classPath } = await processRuntime.resolveJars(stormSubmitter.jars, never, () => {})
    const bolt = readFileSync(join(classPath.split(':')[0], 'kappabench/ClassifierBolt.class'))
    // The class file's major version.
    expect(bolt.readUInt16BE(6)).toBe(61)
  })

  test('on two workers it keeps the gate, gives right rows, shows no password and leaves no topic', async () => {
    const changes = { commitPeriodMs: 3_600_000, 'native.storm.topology.workers': 2 }
    const job = await submit(changes, { store: await inCassandra() })
    const topicsBefore = await job.topics()
    expect(await job.start()).toMatchObject({ 'nimbus.version': '2.8.3', 'topology.workers': '2' })
    // As in a trial, the canary is through before the gate closes.
    await job.call('reachPhase', 0)
    await job.call('hold')
    await job.send(contents.records)
    await job.call('reachPhase', 0)
    await sleep(500)
    expect([await job.committed(), await job.rows()]).toEqual([1, []])
    await job.call('release')
    await expect.poll(job.rows, patiently).toHaveLength(contents.rows.length)
    expect(await job.committed()).toBe(1)
    await expect.poll(() => job.call('reachPhase', 1).then(job.committed), patiently).toBe(contents.records.length + 1)
    await expectEveryRow(job)

    const ports = listeners().filter(({ command }) => command.includes(storm.home))
    expect(ports.map(({ host }) => isLoopback(host))).toEqual(Array(5).fill(true))
    const submitted = readdirSync(storm.home, { recursive: true }).filter((path) =>
      /\/storm(conf|code)\.ser$/.test(path),
    )
    const texts = submitted.map((path) => gunzipSync(readFileSync(join(storm.home, path))).toString())
    expect(texts.join()).toContain(kafka.endpoint.login.passwordEnv)
    expect([...texts, ...['storm-workers', 'nimbus', 'supervisor'].map(logOf)].join()).not.toContain(PASSWORD)

    await job.call('stop')
    expect((await job.topics()).toSorted()).toEqual(topicsBefore.toSorted())
  })

  test('a sweep runs, clean removes the topology of a killed run, and a bystander survives both', async () => {
    const bystander = await submit({})
    await bystander.start()
    const topicsBefore = (await bystander.topics()).toSorted()
    const cache = join(servers.directory, 'cache')
    mkdirSync(cache)
    symlinkSync(jarsDirectory(), join(cache, 'jars'))
    const command = (...args) => start(servers.directory, args, { KAPPABENCH_CACHE: cache })
    const { user, passwordEnv } = kafka.endpoint.login
    const attach = {
      storm: { address: addressText(storm.endpoint) },
      kafka: {
        address: addressText(kafka.endpoint),
        caFile: 'certificates/ca.pem',
        user,
        passwordEnv,
        topicPrefix: 'a.',
      },
    }
    const run = (name, more) => {
      const small = {
        runtime: 'process',
        jit: 'quick',
        warmUps: 0,
        repeats: 1,
        input: { herd: { cows: 7, seconds: 4 } },
      }
      const scenario = { ...small, processor: 'storm', sink: 'kafka', processorMemory: '256MB', attach, ...more }
      writeFileSync(join(servers.directory, `${name}.json`), JSON.stringify(scenario))
      return command('run', `${name}.json`, '--out', name)
    }
    const runWorkers = () => listeners().filter(({ command }) => /worker\.Worker a_kb/.test(command))

    const { code, stderr } = await run('sweep', {
      partitions: 2,
      parallelism: 2,
      sweep: { load: ['replay', 'backlog'] },
    }).ended
    expect(code, stderr).toBe(0)
    const { trials } = await readRun(join(servers.directory, 'sweep'))
    const right = { status: 'ok', rows: { expected: 28, lost: 0, wrong: 0 }, cpuSeconds: { processor: null } }
    expect(trials).toMatchObject([right, right])
    await expect.poll(runWorkers, patiently).toEqual([])

    const killed = run('killed', { load: { rate: 100, duration: '10min' } })
    await expect.poll(runWorkers, { timeout: 120_000, interval: 500 }).toHaveLength(1)
    killed.child.kill('SIGKILL')
    await killed.ended
    expect(await command('clean', '--keep-jars').ended).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('Removed the topology'),
    })
    await expect.poll(runWorkers, patiently).toEqual([])

    await bystander.send(contents.records)
    await expectEveryRow(bystander)
    expect((await bystander.topics()).toSorted()).toEqual(topicsBefore)
  })

  test('a worker that lacks a password fails the start, in its own words', async () => {
    process.env.SET_AFTER_THE_SUPERVISOR = PASSWORD
    const job = await submit({}, {}, { ...stormSubmitter, name: 'later-submitter' })
    await expect(job.start({ broker: kafkaWith({ passwordEnv: 'SET_AFTER_THE_SUPERVISOR' }) })).rejects.toThrow(
      /the worker at 127.0.0.1:\d+ failed: .*no variable SET_AFTER_THE_SUPERVISOR/,
    )
  })

  // On a busy machine, a new JVM's first login can take this long.
  test('a start outwaits a Kafka that is slow to answer the host, and then the worker', async () => {
    const job = await submit({})
    const silence = async (wait) => {
      kafka.running.pause()
      await wait().finally(() => kafka.running.resume())
    }
    const workerListens = () => listeners().some(({ command }) => command.includes(`worker.Worker ${job.name}-`))
    const meddle = async () => {
      await silence(() => sleep(11_000))
      await expect.poll(workerListens, patiently).toBe(true)
      await silence(async () => {
        await expect.poll(() => logOf('storm-workers'), patiently).toContain(`${job.name}_control-0`)
        await sleep(16_000)
      })
      return Date.now()
    }
    const [answeredMs, startedMs] = await Promise.all([meddle(), job.start().then(Date.now)])
    expect(startedMs).toBeGreaterThan(answeredMs)
    await job.send(contents.records)
    await expectEveryRow(job)
  })
})
