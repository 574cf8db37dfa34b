import { execFile } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { listTopics } from '../../src/kafka/admin.ts'
import { reflowTopicsOf } from '../../src/model/copied-row.ts'
import { flakyWriter } from '../../src/model/flaky.ts'
import { packageFile } from '../../src/model/package-file.ts'
import { kafkaSink } from '../../src/sinks/kafka/sink.ts'
import { committedOffsets, numbered, testAdapter, testPlace, testTopic } from '../support/adapter-rig.ts'
import { makeCertificates, startSecuredKafka } from '../support/secured-servers.ts'
import { freshName, openTestServers } from '../support/test-servers.ts'

let servers
let kafka
let broker
beforeAll(async () => {
  servers = await openTestServers()
  kafka = await startSecuredKafka(servers, makeCertificates(servers.directory))
  broker = kafka.open
})
afterAll(() => servers.close())

const soon = (read) => expect.poll(read, { timeout: 60_000, interval: 5 })
const finished = async (adapter) => expect([await adapter.done, adapter.failure]).toEqual(['finished', undefined])

/** Each partition holds the same values. `start` gives the group's next adapter, whose store has this trouble. */
async function step(values, partitions = 1) {
  const group = freshName('group')
  const topics = [freshName(), ...reflowTopicsOf(group)].map((name) => testTopic(broker, partitions, name))
  const [input, a, b, dead] = await Promise.all(topics)
  const store = await testPlace(broker, partitions)
  for (let partition = 0; partition < partitions; partition++) await input.send(values, partition)
  const start = (options = {}, trouble = {}) =>
    testAdapter({
      broker,
      group,
      program: { command: ['cat'], progress: 'line' },
      inputs: [{ via: 'stdin', topic: input.name }],
      outputs: [{ via: 'stdout', places: [store.place] }],
      openWriter: async (place) =>
        flakyWriter(await kafkaSink.writer(place), { share: 0, seed: 1, timeoutMs: 1, ...trouble }, ''),
      ...options,
    })
  return {
    input,
    areas: [a, b],
    dead,
    store,
    start,
    committed: (topic = input) => committedOffsets(broker, group, topic.name),
  }
}

const rowsOf = (values, partitions = 1) =>
  numbered(partitions).flatMap((partition) => values.map((value, seq) => `${partition}:${seq} ${value}`))

describe('reflow, on real Kafka (runtime: process)', () => {
  const reflow = { retry: 'reflow', retryPauseMs: 20 }

  test('a poisonous row stops commits in place, does not under reflow, and dies alone after a restart', async () => {
    const { input, areas, dead, store, start, committed } = await step(numbered(1000))
    const poison = { poisonEvery: 550 }
    const plain = start({}, poison)
    await soon(() => plain.stall()).toContain('waiting for kafka')
    await plain[Symbol.asyncDispose]()
    expect((await committed())[0]).toBeLessThanOrEqual(550)

    const first = start({ ...reflow, retryMaxAge: 10_000 }, poison)
    await soon(() => committed()).toEqual([1000])
    expect(await dead.values()).toEqual([])
    await first[Symbol.asyncDispose]()

    await input.end()
    await finished(start({ ...reflow, retryMaxAge: 2 }, poison))
    expect(await store.rows()).toEqual(rowsOf(numbered(1000)).toSpliced(550, 1))
    expect(new Set((await dead.values()).map((text) => JSON.parse(text).values[0]))).toEqual(new Set(['550']))
    for (const area of areas) expect(await committed(area)).toEqual([(await area.values()).length])
  })

  test('an adapter that is killed during its copies, time and again, loses no row', async () => {
    const { input, store, start } = await step(numbered(3000), 2)
    for (const seed of [1, 2, 3]) {
      const adapter = start({ ...reflow, commitPeriodMs: 10, maxUncommitted: 300 }, { share: 0.5, seed })
      await soon(() => adapter.counts.copies).toBeGreaterThan(100 * seed)
      await adapter[Symbol.asyncDispose]()
    }
    await input.end()
    await Promise.all([finished(start(reflow, { share: 0.1 })), finished(start(reflow, { share: 0.1, seed: 2 }))])
    expect(await store.rows()).toEqual(rowsOf(numbered(3000), 2))
  })

  test('a write that is never answered times out, and its rows are stored later', async () => {
    const { input, store, start } = await step(numbered(500))
    await input.end()
    const adapter = start({ ...reflow, retryTimeoutMs: 200, retryMaxAge: 1000 }, { share: 0.6, timeoutMs: 600_000 })
    await finished(adapter)
    expect(await store.rows()).toEqual(rowsOf(numbered(500)))
  })
})

describe('replacement, on real Kafka (runtime: process)', () => {
  // It prints each seven records of a partition as one row, so a window that was split would show.
  const windows = `$| = 1; while (<STDIN>) { chomp; ($mark, $value) = split /\\t/; $open = $all{$mark =~ s/:.*//r} ||= [];
    next if push(@$open, $value) < 7; select undef, undef, undef, 0.01; print "$mark\\t@$open\\n"; @$open = () }`
  const options = {
    program: { command: ['perl', '-e', windows], progress: 'marked' },
    scaling: 'replace',
    scalingWindowMs: 50,
    scalingTimeoutMs: 10,
    scalingHistory: 2,
    scalingMeanLimit: 0,
    // No multiple of seven, so that a window is open at each switch-over.
    maxUncommitted: 200,
  }

  test('no window is split or lost, through switch-overs and a kill in the midst of one', async () => {
    const { input, store, start } = await step(numbered(1050), 4)
    await input.end()
    const killed = start(options)
    await soon(() => killed.session?.instances[0].isPaused).toBe(true)
    await killed[Symbol.asyncDispose]()
    const adapter = start(options)
    await finished(adapter)
    expect(adapter.events.flatMap(({ message }) => message ?? []).slice(0, 2)).toEqual([
      "The program's instances go from 1 to 2.",
      "The program's instances go from 2 to 4.",
    ])
    expect(await store.rows()).toEqual(
      rowsOf(
        numbered(150).map((window) => numbered(7, 7 * window).join(' ')),
        4,
      ),
    )
  })
})

describe("an adapter's file with all three mechanisms (runtime: process)", () => {
  test.each(['chunk', 'line'])('makes the topics of reflow, and stores every row of a %s program', async (progress) => {
    const input = await testTopic(broker, 2)
    for (const partition of [0, 1]) await input.send(numbered(3000), partition)
    const store = await testPlace(broker, 2)
    const id = freshName()
    const file = join(servers.directory, `${id}.yaml`)
    const mechanisms =
      'backpressure: stepwise\nbackpressureQueue: 100\nbackpressureLevels: 1\nretry: reflow\nscaling: replace'
    const step = `command: [cat]\nprogress: ${progress}\ninputs: ${input.name}\noutputs: { store: kafka, table: ${store.place.name} }`
    writeFileSync(file, `kafka: ${broker.host}:${broker.port}\n${step}\n${mechanisms}\n`)
    await promisify(execFile)(process.execPath, [packageFile('dist/cli/main.js'), 'adapter', file, '--to-end'])
    expect(await store.rows()).toEqual(rowsOf(numbered(3000), 2))
    expect(await listTopics(broker)).toEqual(expect.arrayContaining(reflowTopicsOf(id)))
  })
})

describe('the adapter and its broker (runtime: process)', () => {
  test.each(['PLAIN', 'SCRAM-SHA-256'])(
    'a wrong %s password fails it at once',
    { timeout: 30_000 },
    async (mechanism) => {
      const { input, start } = await step(['a'])
      process.env.WRONG_PASSWORD = 'not it'
      const wrong = { ...kafka.endpoint, login: { ...kafka.endpoint.login, mechanism, passwordEnv: 'WRONG_PASSWORD' } }
      const ways = [
        {},
        { outputs: [{ via: 'stdout', topic: 'any' }] },
        { inputs: [{ via: 'stdin', topic: input.name, until: 'present' }] },
      ]
      for (const way of ways) {
        const adapter = start({ broker: wrong, ...way })
        expect(await adapter.done).toBe('failed')
        expect(adapter.failure.message).toContain('refused the user name or the password')
      }
    },
  )

  test("a broker's restart loses nothing, and does not start a whole program again", async () => {
    const { input, start } = await step(numbered(100))
    const output = await testTopic(broker)
    const adapter = start({
      program: { command: ['cat'], progress: 'whole' },
      outputs: [{ via: 'stdout', topic: output.name }],
    })
    await soon(() => adapter.statistics().recordsOut).toBe(100)
    await kafka.running.restart()
    await input.send(numbered(100, 100))
    await input.end()
    await finished(adapter)
    expect(await output.values()).toEqual(numbered(200))
  })
})
