import { once } from 'node:events'
import { lstatSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { listTopics } from '../../src/kafka/admin.ts'
import { withAdmin } from '../../src/kafka/admin-client.ts'
import { titles } from '../../src/model/attach.ts'
import { messageOf } from '../../src/model/errors.ts'
import { defaultSettings } from '../../src/model/settings.ts'
import { formatBytes } from '../../src/model/units.ts'
import { readRun } from '../../src/results/run-store.ts'
import { jarsDirectory } from '../../src/runtimes/cache.ts'
import { freePorts } from '../../src/runtimes/free-ports.ts'
import { attachSchema } from '../../src/scenario/attach.ts'
import { ask, coordinatorUrl, overlordUrl } from '../../src/sinks/druid/http.ts'
import { locate } from '../../src/sinks/hbase/locate.ts'
import { metaRegion, WHOLE_TABLE } from '../../src/sinks/hbase/regions.ts'
import { TableClient } from '../../src/sinks/hbase/table-client.ts'
import { loadSink } from '../../src/sinks/sinks.ts'
import { Attachment } from '../../src/trial/attachment.ts'
import { startHbaseCluster, startRoutedDruid } from '../support/cluster-servers.ts'
import { start as startCommand } from '../support/command.ts'
import { descendantsOf, unlessGone } from '../support/descendants.ts'
import {
  makeCertificates,
  PASSWORD,
  PASSWORD_ENV,
  startSecuredCassandra,
  startSecuredKafka,
  USER,
} from '../support/secured-servers.ts'
import { freshName, never, openTestServers } from '../support/test-servers.ts'

const PATIENTLY = { timeout: 200_000, interval: 500 }
const BYSTANDER_ROW = { partition: 0, seq: 1, values: ['mine'] }

let servers
let kafka
let cassandra
let hbase
let druid
let cache
let attach
let bystanders
let before

const addressOf = ({ endpoint }) => `${endpoint.host}:${endpoint.port}`

beforeAll(async () => {
  servers = await openTestServers()
  const certificates = makeCertificates(servers.directory)
  // Defaults that would lose a trial's records, or refuse them, and a late request would bring a topic back.
  const unlikeOurs = {
    'auto.create.topics.enable': true,
    'log.cleanup.policy': 'compact,delete',
    'log.retention.ms': 1,
    'log.retention.check.interval.ms': 200,
    'log.initial.task.delay.ms': 0,
    'message.max.bytes': 100_000,
  }
  ;[kafka, cassandra, hbase, druid] = await Promise.all([
    startSecuredKafka(servers, certificates, unlikeOurs),
    startSecuredCassandra(servers, certificates),
    startHbaseCluster(servers),
    startRoutedDruid(servers, certificates),
  ])
  cache = join(servers.directory, 'cache')
  mkdirSync(cache)
  symlinkSync(jarsDirectory(), join(cache, 'jars'))
  const login = { caFile: 'certificates/ca.pem', user: USER, passwordEnv: PASSWORD_ENV }
  const [closed] = await freePorts(1)
  const withDead = (server) => [`127.0.0.1:${closed}`, addressOf(server)]
  attach = {
    kafka: { address: withDead(kafka), ...login, sasl: 'scram-sha-512', topicPrefix: 'team.a-' },
    cassandra: { address: addressOf(cassandra), ...login, keyspace: 'Herd', consistency: 'one' },
    hbase: { address: withDead(hbase), znode: hbase.endpoint.znode },
    druid: { address: `https://${addressOf(druid)}`, ...login },
  }
  // Their names are as close to a trial's as can be.
  const place = { broker: kafka.endpoint, table: [{ name: 'note', type: 'text' }], partitions: 1 }
  const topicOptions = { settings: { 'retention.ms': '-1', 'cleanup.policy': 'delete' } }
  bystanders = [
    { ...place, kind: 'kafka', endpoint: kafka.endpoint, name: 'team.a-kb0123456789ab_1', topicOptions },
    { ...place, kind: 'cassandra', endpoint: cassandra.endpoint, name: 'kb0123456789ab_1_cassandra' },
    { ...place, kind: 'hbase', endpoint: hbase.endpoint, name: 'kb0123456789ab_1_hbase' },
  ]
  for (const bystander of bystanders) {
    const sink = await loadSink(bystander.kind)
    await sink.create(bystander, never)
    await using writer = await sink.writer(bystander)
    await writer.write([BYSTANDER_ROW], never)
  }
  before = await inventory()
})
afterAll(() => servers.close())

async function hbaseTables() {
  using client = new TableClient(hbase.endpoint, 'any')
  const meta = metaRegion(await locate(hbase.endpoint, 'regionServer'))
  const { rows } = await client.pageOf(meta, WHOLE_TABLE, 'keys')
  return [...new Set(rows.map(([{ row }]) => String(row.toBuffer()).split(',')[0]))]
}

/** Everything in the four clusters. */
async function inventory() {
  const { groups } = await withAdmin(kafka.open, (admin) => admin.listGroups())
  const tables = await cassandra.cql('SELECT keyspace_name, table_name FROM system_schema.tables')
  const keyspaces = await cassandra.cql('SELECT keyspace_name FROM system_schema.keyspaces')
  const tasks = await ask(overlordUrl(druid.open, 'runningTasks'), null, never)
  return [
    ...(await listTopics(kafka.open)).map((topic) => `topic ${topic}`),
    ...groups.map(({ groupId }) => `group ${groupId}`),
    ...keyspaces.map((row) => `keyspace ${row.keyspace_name}`),
    ...tables.map((row) => `table ${row.keyspace_name}.${row.table_name}`),
    ...(await hbaseTables()).map((table) => `hbase ${table}`),
    ...(await ask(overlordUrl(druid.open, 'supervisor'), null, never)).map((id) => `supervisor ${id}`),
    ...tasks.filter(({ type }) => type !== 'kill').map(({ id }) => `task ${id}`),
  ].sort()
}

const added = async () => (await inventory()).filter((thing) => !before.includes(thing))
const journal = () => unlessGone(() => readdirSync(join(cache, 'made')), [])

async function expectUntouched() {
  expect(await inventory()).toEqual(before)
  expect(journal()).toEqual([])
  for (const bystander of bystanders) {
    const rows = []
    for await (const page of (await loadSink(bystander.kind)).read(bystander, never)) rows.push(...page)
    expect(rows, bystander.kind).toEqual([BYSTANDER_ROW])
  }
}

// It runs outside the scenario's folder, from which the caFile starts.
const start = (args, env = {}) => startCommand(cache, args, { KAPPABENCH_CACHE: cache, ...env })

function run(scenario, flags = [], env = {}) {
  const name = join(servers.directory, freshName('run'))
  const small = { runtime: 'process', jit: 'quick', warmUps: 0, repeats: 1, input: { herd: { cows: 2, seconds: 10 } } }
  writeFileSync(`${name}.json`, JSON.stringify({ ...small, attach, ...scenario }))
  return { directory: name, ...start(['run', `${name}.json`, '--out', name, ...flags], env) }
}

function textUnder(directory) {
  const paths = readdirSync(directory, { recursive: true }).map((name) => join(directory, name))
  return paths.map((path) => (lstatSync(path).isFile() ? readFileSync(path, 'latin1') : '')).join('\n')
}

function expectNoSecretIn(text) {
  // Its first word would survive any escaping.
  for (const form of [PASSWORD.split(' ')[0], btoa(`${USER}:${PASSWORD}`)])
    expect(text.includes(form), form).toBe(false)
}

const LONG_LOAD = { load: { rate: 1000, duration: '10min' } }
const hasRows = async (kind) => {
  const topic = (await added()).find((thing) => thing.startsWith('topic') && thing.endsWith(kind))?.slice(6)
  return !!topic && Number((await withAdmin(kafka.open, (admin) => admin.fetchTopicOffsets(topic)))[0].high) > 3
}

const untilRows = (kind, ended) =>
  Promise.race([
    expect.poll(() => hasRows(kind), PATIENTLY).toBe(true),
    ended.then(({ stderr }) => Promise.reject(new Error(`The run ended early: ${stderr}`))),
  ])

describe('attach, to real servers that the test started (runtime: process)', () => {
  test('a sweep gives right rows in every store, leaves nothing, and shows no password', async () => {
    const { directory, ended } = run({ partitions: 2, sweep: { sink: ['kafka', 'cassandra+hbase+druid'] } })
    const { code, stdout, stderr } = await ended
    expect(code, stderr).toBe(0)
    const { run: stored, trials } = await readRun(directory)
    const rows = { expected: 20, lost: 0, duplicated: 0, wrong: 0 }
    const cpuSeconds = { broker: null, sink: null, processor: expect.any(Number) }
    expect(trials).toMatchObject([1, 2].map(() => ({ status: 'ok', rows, cpuSeconds })))
    expect(stored.versions).toMatchObject({ kafka: 'attached', cassandra: '5.0.9 (attached)', hbase: 'attached' })
    expect(stored.servers.cassandra.settings).toMatchObject({ dataCenter: 'datacenter1', consistency: 'ONE' })
    expect(readdirSync(join(directory, 'logs')).sort()).toEqual(['adapter.log', 'observer.log', 'source.log'])
    expectNoSecretIn(stdout + stderr + textUnder(directory))
    await expectUntouched()
  })

  test('a dry run lists what it would create and send, and creates nothing', async () => {
    const { code, stdout, stderr } = await run({ sink: 'cassandra+druid', repeats: 3 }, ['--dry-run']).ended
    expect(code, stderr).toBe(0)
    for (const thing of ['topic team.a-kbRUN_N at', 'group team.a-kbRUN_N at', 'table Herd.kbRUN_N_cassandra at'])
      expect(stdout).toContain(thing)
    expect(stdout).toContain(`datasource team.a-kbRUN_N_druid at ${addressOf(druid)}`)
    // Each has 2,000 samples of 481 bytes.
    expect(stdout).toContain('would send Kafka 2886 kB in 3 trials')
    expect(await inventory()).toEqual(before)
  })

  test("a dry run counts the warm-ups after each of the processor's starts", async () => {
    const sweep = { processorMemory: ['256MB', '512MB'] }
    const { stdout, stderr } = await run({ sink: 'kafka', warmUps: 'auto', sweep }, ['--dry-run']).ended
    // Two starts, each with 15 bursts of 300,000 samples and 15 paced loads of 60,000.
    expect(stdout, stderr).toContain(`Warm-ups add up to ${formatBytes(2 * 15 * 360_000 * 481)},`)
  })

  test('clean spares a live run, and finishes the removal after kill -9', async () => {
    const { child, ended, directory } = run({ sink: 'cassandra+hbase+druid', ...LONG_LOAD })
    await untilRows('druid', ended)
    const made = await added()
    const kinds = ['group', 'hbase', 'supervisor', 'table', 'task', 'topic', 'topic']
    expect(made.map((thing) => thing.split(' ')[0])).toEqual(kinds)
    const pids = [child.pid, ...descendantsOf(child.pid)]
    const commandLines = pids.map((pid) => unlessGone(() => readFileSync(`/proc/${pid}/cmdline`, 'utf8'), '')).join()
    expect(commandLines).toContain('observer')
    const specs = JSON.stringify(await ask(overlordUrl(druid.open, 'supervisor?full'), null, never))
    expect(specs).toContain('SASL_SSL')
    expectNoSecretIn(commandLines + specs + textUnder(join(cache, 'made')) + textUnder(directory))

    expect(await start(['clean', '--keep-jars']).ended).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^A run is going on/),
    })
    expect(await added()).toEqual(made)

    child.kill('SIGKILL')
    await ended
    const blind = await start(['clean', '--keep-jars'], { [PASSWORD_ENV]: '' }).ended
    expect(blind.code).toBe(1)
    expect(blind.stderr).toContain(`Set the environment variable ${PASSWORD_ENV}`)
    const { code, stdout, stderr } = await start(['clean', '--keep-jars']).ended
    expect(code, stderr).toBe(0)
    expect(stdout).toMatch(/Removed the table Herd\.kb\w+_cassandra at/)
    await expectUntouched()
  })

  test('Ctrl-C removes what the run made, its own keyspace included (SASL PLAIN)', async () => {
    const { keyspace: _, ...withoutKeyspace } = attach.cassandra
    const own = { kafka: { ...attach.kafka, sasl: 'PLAIN' }, cassandra: withoutKeyspace }
    const { child, ended } = run({ sink: 'cassandra+kafka', attach: own, ...LONG_LOAD })
    await untilRows('kafka', ended)
    expect(await added()).toContainEqual(expect.stringMatching(/^keyspace kb/))
    child.kill('SIGINT')
    expect((await ended).code).toBe(130)
    await expectUntouched()
  })

  test("an HBase table's regions are spread over the region servers", async () => {
    const place = { ...bystanders[2], name: freshName(), partitions: 4 }
    const sink = await loadSink('hbase')
    await sink.create(place, never)
    onTestFinished(() => sink.drop(place, never))
    using client = new TableClient(place.endpoint, place.name)
    expect(new Set((await client.lookUpRegions()).map(({ server }) => server.port)).size).toBe(2)
  })

  test('segments that Druid had published are deleted with their datasource', async () => {
    const endpoint = { ...druid.endpoint, login: kafka.endpoint.login }
    const place = { ...bystanders[0], kind: 'druid', endpoint, name: freshName() }
    const sink = await loadSink('druid')
    await sink.create(place, never)
    {
      await using writer = await sink.writer(place)
      await writer.write([BYSTANDER_ROW], never)
    }
    for await (const _ of sink.read(place, never));
    await ask(overlordUrl(endpoint, `supervisor/${place.name}/suspend`), {}, never)
    const everStored = () => ask(coordinatorUrl(endpoint, 'metadata/datasources?includeUnused'), null, never)
    await expect.poll(everStored, PATIENTLY).toContain(place.name)
    await sink.drop(place, never)
    await expect.poll(everStored, PATIENTLY).toEqual([])
  })

  test('ensure makes a missing place, and keeps the rows of one that exists', async () => {
    for (const bystander of bystanders) {
      const sink = await loadSink(bystander.kind)
      await sink.ensure(bystander, never)
      const missing = { ...bystander, name: freshName() }
      await sink.ensure(missing, never)
      expect(await added()).toEqual([expect.stringContaining(missing.name)])
      await sink.drop(missing, never)
      await expect.poll(added, PATIENTLY).toEqual([])
    }
    const other = { ...bystanders[1], table: [{ name: 'note', type: 'double' }] }
    await expect((await loadSink('cassandra')).ensure(other, never)).rejects.toThrow('has no column "note double"')
    await expectUntouched()
  })

  const silentPort = async () => {
    const server = createServer((socket) => socket.on('error', () => {}))
    const [port] = await freePorts(1)
    await once(server.listen(port, '127.0.0.1').unref(), 'listening')
    return `127.0.0.1:${port}`
  }

  test('a wrong password, address or name fails within 15 s, and names the service', async () => {
    const wrong = { passwordEnv: 'WRONG' }
    const silent = await silentPort()
    const closed = attach.kafka.address[0]
    const cases = [
      ['kafka', wrong, /^Kafka at .* invalid credentials/],
      ['cassandra', wrong, /^Cassandra at .* password are incorrect/],
      ['druid', wrong, /^Druid at .* the password is wrong/],
      ['kafka', { passwordEnv: 'UNSET' }, /^Kafka at .* Set the environment variable UNSET/],
      ['kafka', { caFile: undefined, tls: true }, /^Kafka at .* caFile/],
      ['cassandra', { caFile: undefined, tls: true }, /^Cassandra at .* caFile/],
      ['druid', { caFile: undefined }, /^Druid at .* caFile/],
      ['cassandra', { keyspace: 'herd' }, /no keyspace "herd"\. Did you mean "Herd"\?/],
      ['cassandra', { dataCenter: 'north' }, /^Cassandra at .*datacenter1/],
      ['cassandra', { consistency: 'two' }, /too few replicas for TWO/],
      ['hbase', { znode: '/hbase' }, /^HBase at .* no node \/hbase\/master/],
      ['hbase', { namespace: 'farm' }, /^HBase at .* no namespace "farm"/],
      ...Object.entries(titles).flatMap(([service, title]) =>
        [closed, silent].map((address) => [service, { address }, new RegExp(`^${title} at ${address} `)]),
      ),
    ]
    process.env.WRONG = 'not it'
    const refusals = cases.map(async ([service, changes, expected]) => {
      const caFile = attach[service]?.caFile && { caFile: join(servers.directory, attach[service].caFile) }
      const written = JSON.parse(JSON.stringify({ [service]: { ...attach[service], ...caFile, ...changes } }))
      const points = [{ settings: { ...defaultSettings, processor: 'storm', sink: 'cassandra+hbase+druid' } }]
      const beganMs = Date.now()
      const opening = Attachment.open({ attach: attachSchema.parse(written), points }, new AbortController().signal)
      expect.soft(await opening.then(() => 'accepted', messageOf)).toMatch(expected)
      expect.soft(Date.now() - beganMs).toBeLessThan(12_000)
    })
    await Promise.all(refusals)

    const { code, stderr } = await run({ attach: { kafka: { ...attach.kafka, ...wrong } } }).ended
    expect([code, stderr]).toEqual([2, expect.stringMatching(/^Kafka at /m)])
    const replicated = await run({ sink: 'kafka', replicationFactor: 3 }).ended
    expect([replicated.code, replicated.stderr]).toEqual([2, expect.stringContaining('needs as many brokers')])
  })
})

// These come last, since a user's tables and an adapter's group are meant to stay.
describe('the same clusters, outside a sweep (runtime: process)', () => {
  function runFile(command, contents, ...flags) {
    const file = join(servers.directory, `${freshName(command)}.json`)
    writeFileSync(file, JSON.stringify({ kafka: attach.kafka, stores: { cassandra: attach.cassandra }, ...contents }))
    return start([command, file, ...flags]).ended
  }
  const column = async (name, table) =>
    (await cassandra.cql(`SELECT ${name} FROM "Herd".${table}`)).map((row) => row[name]).toSorted()

  test('a flow logs in over TLS, and leaves only its table', async () => {
    writeFileSync(join(servers.directory, 'sides.txt'), '2\n3\n')
    const table = { store: 'cassandra', table: 'squares', columns: { square: 'double' } }
    const { code, stdout, stderr } = await runFile('flow', {
      runtime: 'process',
      source: { file: 'sides.txt', topic: 'sides' },
      steps: { square: { command: ['awk', '{ print $1 * $1 }'], inputs: 'sides', outputs: table } },
    })
    expect(code, stderr).toBe(0)
    expect(await column('square', 'squares')).toEqual([4, 9])
    expect(await added()).toEqual(['table Herd.squares'])
    expectNoSecretIn(stdout + stderr)
  })

  test('an adapter logs in over TLS, and copies a topic to a table', async () => {
    const config = { command: ['cat'], inputs: bystanders[0].name, outputs: { store: 'cassandra', table: 'copies' } }
    const { code, stdout, stderr } = await runFile('adapter', config, '--to-end')
    expect(code, stderr).toBe(0)
    expect(await column('line', 'copies')).toEqual([expect.stringContaining('"note":"mine"')])
    expectNoSecretIn(stdout + stderr)
  })
})
