import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest'
import { createTopic } from '../../src/kafka/admin.ts'
import { DeadlineError } from '../../src/model/errors.ts'
import { ROWS_PER_WRITE, storeNames, WRITES_IN_FLIGHT } from '../../src/model/sink.ts'
import { storeServers } from '../../src/services/stores.ts'
import { ask, overlordUrl } from '../../src/sinks/druid/http.ts'
import { callMaster } from '../../src/sinks/hbase/master.ts'
import { RegionConnection } from '../../src/sinks/hbase/region-connection.ts'
import { metaRegion, specifierOf } from '../../src/sinks/hbase/regions.ts'
import { encodeKey } from '../../src/sinks/hbase/row-codec.ts'
import { FAMILY, tableNameOf } from '../../src/sinks/hbase/sink.ts'
import { TableClient } from '../../src/sinks/hbase/table-client.ts'
import { loadSink } from '../../src/sinks/sinks.ts'
import { connections, isLoopback, listeners } from '../support/listeners.ts'
import { freshName, never, openTestServers } from '../support/test-servers.ts'

const PATIENTLY = { timeout: 120_000, interval: 20 }
// Two of these names are reserved words in CQL and SQL, and Druid would take `timestamp` for the row's time.
const table = [
  { name: 'select', type: 'text' },
  { name: 'timestamp', type: 'integer' },
  { name: 'value', type: 'double' },
]

const servers = await openTestServers()
const started = {}

beforeAll(async () => {
  for (const kind of storeNames) started[kind] = await servers.start(storeServers[kind])
})
afterAll(() => servers.close())

const rowOf = (partition, seq, text = `row ${seq}`) => ({ partition, seq, values: [text, seq, seq / 7] })
const rowsOf = (count, partitions = 1, text = undefined) =>
  Array.from({ length: count }, (_, index) => rowOf(index % partitions, Math.floor(index / partitions), text))
const sorted = (rows) =>
  rows.toSorted((a, b) => a.partition - b.partition || a.seq - b.seq || a.values[1] - b.values[1])

/** A place that is dropped when the test ends, with short ways to use it. */
async function placeIn(kind, overrides = {}) {
  const sink = await loadSink(kind)
  const { endpoint } = started[kind]
  const place = {
    kind,
    endpoint,
    broker: started.kafka.endpoint,
    name: freshName(),
    table,
    partitions: 3,
    ...overrides,
  }
  const drop = () => sink.drop(place, never)
  onTestFinished(drop)
  return {
    place,
    drop,
    create: (signal = never) => sink.create(place, signal),
    async writer() {
      const writer = await sink.writer(place)
      onTestFinished(() => writer[Symbol.asyncDispose]())
      return writer
    },
    async write(rows) {
      await using writer = await sink.writer(place)
      const waiting = [...rows]
      const lane = async () => {
        while (waiting.length > 0) await writer.write(waiting.splice(0, ROWS_PER_WRITE), never)
      }
      await Promise.all(Array.from({ length: WRITES_IN_FLIGHT }, lane))
    },
    async read() {
      const pages = []
      for await (const page of sink.read(place, never)) pages.push(page)
      return sorted(pages.flat())
    },
    watch() {
      const stopping = new AbortController()
      const watch = { looks: 0, seen: new Set() }
      const ended = (async () => {
        for await (const ids of sink.watch(place, stopping.signal)) {
          watch.looks++
          for (const { partition, seq } of ids) watch.seen.add(`${partition}:${seq}`)
        }
      })()
      watch.sees = (count) => Promise.race([ended, vi.waitFor(() => expect(watch.seen.size).toBe(count), PATIENTLY)])
      watch.stop = () => {
        stopping.abort()
        return ended
      }
      onTestFinished(watch.stop)
      return watch
    },
  }
}

async function createdIn(kind, overrides) {
  const store = await placeIn(kind, overrides)
  await store.create()
  return store
}

describe.each(storeNames)('the %s sink, on the process runtime', (kind) => {
  test('gives back every text, integer and double unchanged', async () => {
    const texts = ['', ' ', ' a, b ', 'null', '007', '["a","b"]', `'); DROP "x" --`, '\\\t\r\n\0\x01', 'é牛🐄\u2028']
    const integers = [0, -1, 2 ** 31, 2 ** 53 - 1, 1 - 2 ** 53, 2 ** 53]
    const doubles = [0, 1, 0.1 + 0.2, -1 / 3, 1e20, 1e21, 1e23, 2e-7, Number.MIN_VALUE, -Number.MAX_VALUE]
    const edges = doubles.map((double, at) => [texts[at % texts.length], integers[at % integers.length], double])
    // JSON has no negative zero, and neither has the line in which a program prints a row.
    const anyDouble = fc.double({ noNaN: true, noDefaultInfinity: true }).filter((value) => !Object.is(value, -0))
    const random = await fc.sample(fc.tuple(fc.string({ unit: 'binary' }), fc.maxSafeInteger(), anyDouble), 1000)
    const rows = [...edges, ...random].map((values, seq) => ({ partition: seq % 3, seq, values }))
    const store = await createdIn(kind)
    await store.write(rows)
    expect(await store.read()).toEqual(sorted(rows))
  })

  test('keeps every duplicate: within a write, across writes and writers, and with other values', async () => {
    const [twin, other] = [rowOf(1, 5), { partition: 1, seq: 5, values: ['other', 6, 0] }]
    const store = await createdIn(kind)
    await store.write(new Array(450).fill(twin))
    await store.write([twin, other])
    expect(await store.read()).toEqual([...new Array(451).fill(twin), other])
  })

  test('shows and reads more rows than fit in a page', async () => {
    const rows = rowsOf(12_001, 2)
    const store = await createdIn(kind)
    await store.write(rows)
    expect(await store.read()).toEqual(sorted(rows))
    await store.watch().sees(rows.length)
  })

  test('reads a range with its duplicates, in one partition, forwards and back', async () => {
    const store = await createdIn(kind)
    await using reader = await (await loadSink(kind)).reader(store.place)
    const between = async (from, to) => sorted(await reader.read({ partition: 1, from, to }, never))
    const becomes = (from, to, seqs) =>
      vi.waitFor(async () => expect(await between(from, to)).toEqual(seqs.map((seq) => rowOf(1, seq))), PATIENTLY)
    expect(await between(0, 9)).toEqual([])
    await store.write([...rowsOf(18, 3), rowOf(1, 3)])
    await becomes(2, 5, [2, 3, 3, 4])
    await store.write([rowOf(1, 7)])
    await becomes(5, 99, [5, 7])
    await becomes(0, 2, [0, 1])
  })

  test('shows rows beyond a gap, then the row that fills it, and no row that was not written', async () => {
    const store = await createdIn(kind)
    const watch = store.watch()
    await vi.waitFor(() => expect(watch.looks).toBeGreaterThan(1), PATIENTLY)
    expect(watch.seen.size).toBe(0)
    await store.write([rowOf(0, 0), rowOf(0, 2), rowOf(2, 1), rowOf(2, 2 ** 40)])
    await watch.sees(4)
    await store.write([rowOf(0, 1), rowOf(2, 2 ** 40 + 1)])
    await watch.sees(6)
    await watch.stop()
    expect(watch.seen).toEqual(new Set(['0:0', '0:1', '0:2', '2:1', `2:${2 ** 40}`, `2:${2 ** 40 + 1}`]))
  })

  test("reads nothing from a new place, not even the last place's rows", async () => {
    const last = await createdIn(kind)
    await last.write(rowsOf(10))
    expect(await last.read()).toHaveLength(10)
    await last.drop()
    expect(await (await createdIn(kind)).read()).toEqual([])
  })

  test('drops a place that was never made, one that is half made, and one that is gone', async () => {
    const store = await placeIn(kind)
    await store.drop()
    const interrupt = new AbortController()
    setTimeout(() => interrupt.abort(), 25)
    await Promise.allSettled([store.create(interrupt.signal)])
    await store.drop()
    const whole = await createdIn(kind)
    await whole.drop()
    await whole.drop()
    await expect(whole.read()).rejects.toThrow()
  })
})

describe('HBase behind its client library, on the process runtime', () => {
  function clientOf({ place }) {
    const client = new TableClient(place.endpoint, place.name)
    onTestFinished(() => client[Symbol.dispose]())
    return client
  }

  const createTable = ({ place }, schema, splitKeys = []) => {
    const tableSchema = { tableName: tableNameOf(place), columnFamilies: [{ name: FAMILY }], ...schema }
    return callMaster(place.endpoint, 'CreateTable', { tableSchema, splitKeys }, never)
  }

  test('a scan is whole when the server cuts its pages by size, across regions, one of them empty', async () => {
    const store = await placeIn('hbase')
    const splitKeys = [rowOf(0, 70), rowOf(1, 0), rowOf(1, 9000), rowOf(2, 0)].map(encodeKey)
    await createTable(store, {}, splitKeys)
    await vi.waitFor(async () => expect(await clientOf(store).lookUpRegions()).toHaveLength(5), PATIENTLY)
    const rows = rowsOf(360, 3, 'x'.repeat(30_000))
    await store.write(rows)
    expect(await store.read()).toEqual(sorted(rows))
    await store.watch().sees(rows.length)
  })

  test('tables whose names begin alike keep their own rows', async () => {
    const prefix = freshName()
    const endings = ['2', '10', '1_', '1']
    const stores = await Promise.all(endings.map((ending) => createdIn('hbase', { name: `${prefix}_${ending}` })))
    for (const [index, store] of stores.entries()) await store.write([rowOf(0, index)])
    for (const [index, store] of stores.entries()) expect(await store.read()).toEqual([rowOf(0, index)])
  })

  test("one bad row fails its write with the server's reason, and the next write succeeds", async () => {
    const store = await createdIn('hbase')
    const writer = await store.writer()
    const tooLarge = [rowOf(0, 0), rowOf(0, 1, 'x'.repeat(11e6))]
    await expect(writer.write(tooLarge, never)).rejects.toThrow(/exceeds limit/)
    await writer.write([rowOf(0, 2)], never)
    expect(await store.read()).toContainEqual(rowOf(0, 2))

    const cellIn = (family, seq) => ({
      key: encodeKey(rowOf(1, seq)),
      family,
      qualifier: Buffer.of(1),
      value: Buffer.of(1),
    })
    const cells = [cellIn(FAMILY, 0), cellIn('unknown', 1), cellIn(FAMILY, 2)]
    await expect(clientOf(store).put(cells, never)).rejects.toThrow(/NoSuchColumnFamily/)
  })

  test('a write to a dropped table fails, and names the table', async () => {
    const store = await createdIn('hbase')
    const writer = await store.writer()
    await writer.write([rowOf(0, 0)], never)
    await store.drop()
    await expect(writer.write([rowOf(0, 1)], never)).rejects.toThrow(`there is no table ${store.place.name}`)
  })

  test('a region that splits under a writer and a watcher loses and repeats nothing', async () => {
    const store = await placeIn('hbase')
    const attributes = Object.entries({ MAX_FILESIZE: 2 ** 21, MEMSTORE_FLUSHSIZE: 2 ** 20 })
    await createTable(store, { attributes: attributes.map(([first, bytes]) => ({ first, second: String(bytes) })) })
    const client = clientOf(store)
    await vi.waitFor(async () => expect(await client.lookUpRegions()).toHaveLength(1), PATIENTLY)
    const [watch, writer, rows] = [store.watch(), await store.writer(), []]
    const writeMore = async () => {
      const more = Array.from({ length: 30 }, (_, index) => rowOf(index % 3, rows.length + index, 'x'.repeat(4000)))
      await writer.write(more, never)
      rows.push(...more)
    }
    while ((await client.lookUpRegions()).length < 2) await writeMore()
    await writeMore()
    await watch.sees(rows.length)
    expect(await store.read()).toEqual(sorted(rows))
  })

  test('a write waits for a closed region to open again, and is stored once', async () => {
    const store = await createdIn('hbase')
    const writer = await store.writer()
    await writer.write([rowOf(0, 0)], never)
    const client = clientOf(store)
    const [region] = await client.lookUpRegions()
    const request = { region: specifierOf(region) }
    await callMaster(store.place.endpoint, 'UnassignRegion', request, never)
    using connection = new RegionConnection(region.server, 60_000)
    const scan = () => connection.call('Scan', { ...request, scan: {}, closeScanner: true })
    await vi.waitFor(() => expect(scan()).rejects.toThrow(/NotServingRegion/), PATIENTLY)
    const writing = writer.write([rowOf(0, 1)], never)
    await vi.waitFor(() => callMaster(store.place.endpoint, 'AssignRegion', request, never), PATIENTLY)
    await writing
    expect(await store.read()).toEqual(rowsOf(2))
  })

  test('a call to a frozen server ends at its deadline, and a write ends on its signal', async () => {
    const { running, endpoint } = started.hbase
    const store = await createdIn('hbase')
    const writer = await store.writer()
    const meta = metaRegion({ host: endpoint.host, port: endpoint.ports.regionServer })
    using connection = new RegionConnection(meta.server, 200)
    running.pause()
    try {
      await expect(connection.call('Scan', { region: specifierOf(meta), scan: {} })).rejects.toThrow(DeadlineError)
      await expect(writer.write([rowOf(0, 0)], AbortSignal.timeout(200))).rejects.toThrow(/timeout/)
    } finally {
      running.resume()
    }
    await writer.write([rowOf(0, 1)], never)
    expect(await store.read()).toContainEqual(rowOf(0, 1))
  })

  test('acknowledged rows survive SIGKILL, and a write made meanwhile ends once the server is back', async () => {
    const { running } = started.hbase
    const store = await createdIn('hbase')
    const writer = await store.writer()
    const rows = rowsOf(90, 3)
    await writer.write(rows.slice(0, 60), never)
    running.pause()
    const unanswered = writer.write(rows.slice(60, 75), never)
    await running.restart()
    await Promise.all([unanswered, writer.write(rows.slice(75), never)])
    expect(await store.read()).toEqual(sorted(rows))
  })
})

describe('all four servers, on the process runtime', () => {
  test('listen on loopback only', () => {
    const found = listeners()
    const endpoints = Object.values(started).map(({ endpoint }) => endpoint)
    const knownPorts = endpoints.flatMap(({ port, ports = {} }) => [port, ...Object.values(ports)])
    expect(found.map(({ port }) => port)).toEqual(expect.arrayContaining(knownPorts))
    expect(found.filter(({ host }) => !isLoopback(host))).toEqual([])
  })

  test('leave no path in what a run records of them', () => {
    for (const { record } of Object.values(started)) {
      expect(record.flags).toContain('-XX:TieredStopAtLevel=1')
      expect(JSON.stringify(record)).not.toContain(join(servers.directory, '..', '..'))
    }
  })
})

test('Cassandra refuses user-defined functions, which this Java cannot confine (runtime: process)', async () => {
  const native = { user_defined_functions_enabled: true }
  await expect(servers.start({ ...storeServers.cassandra, name: 'unconfined' }, { native })).rejects.toThrow(
    /User-defined functions must stay off/,
  )
})

describe('Druid, on the process runtime', () => {
  test('holds and logs no connection beyond loopback', async () => {
    const store = await createdIn('druid')
    await store.write(rowsOf(3))
    await store.read()
    const peers = connections()
      .filter(({ command }) => command.includes('DruidInOneJvm'))
      .map(({ peer }) => peer)
    expect(peers.map(({ port }) => port)).toContain(started.kafka.endpoint.port)
    expect(peers.filter(({ host }) => !isLoopback(host))).toEqual([])
    const log = await readFile(join(servers.logDirectory, 'druid.log'), 'utf8')
    const loggedHosts = log.match(/(?<![\w.-])\d+(\.\d+){3}\b|(?<=https?:\/\/)[\w.-]+/g) ?? []
    expect(loggedHosts.filter((host) => !isLoopback(host))).toEqual([])
    expect(log).not.toMatch(/amazonaws|google\.internal|UnknownHost/)
  })

  test('a drop removes the topic of a place that never got its supervisor', async () => {
    const store = await placeIn('druid')
    const { broker, name } = store.place
    await createTopic(broker, name, 1, never)
    await store.drop()
    await expect(store.read()).rejects.toThrow(/topic/)
  })

  test('goes on with a new broker, and keeps no supervisor or slot of any dropped place', async () => {
    const sink = await loadSink('druid')
    const { endpoint } = started.druid
    const orphan = { kind: 'druid', endpoint, broker: started.kafka.endpoint, name: freshName(), table, partitions: 1 }
    await sink.create(orphan, never)
    await servers.pool.stop('kafka')
    await expect(sink.drop(orphan, never)).rejects.toThrow(/ECONNREFUSED/)
    started.kafka = await servers.start(storeServers.kafka)

    const store = await createdIn('druid')
    await store.write(rowsOf(3))
    expect(await store.read()).toEqual(rowsOf(3))
    await store.drop()
    expect(await ask(overlordUrl(endpoint, 'supervisor'), null, never)).toEqual([])
    expect(await ask(overlordUrl(endpoint, 'workers'), null, never)).toMatchObject([{ currCapacityUsed: 0 }])
  })
})
