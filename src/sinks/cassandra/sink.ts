import type cassandra from 'cassandra-driver'
import { InputError } from '../../model/errors.ts'
import type { Column, Row, RowId } from '../../model/row.ts'
import type { PartitionRange, Place, RangeReader, Sink, Writer } from '../../model/sink.ts'
import { unlessAborted } from '../../model/time.ts'
import { pollUnseen } from '../poll-unseen.ts'
import { type Client, DEFAULT_CONSISTENCY, localNodesOf, MOST_REPLICAS, openClient, SCHEMA_READ } from './client.ts'
import { inspectCassandra } from './inspect.ts'

const PAGE_ROWS = 5000
const IN_RANGE = 'WHERE partition = ? AND seq >= ? AND seq < ?'
const cqlTypes: Record<Column['type'], string> = { text: 'text', integer: 'bigint', double: 'double' }

const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`
const keyspaceOf = ({ endpoint }: Place): string => endpoint.keyspace ?? 'kappabench'
const tableOf = (place: Place): string => `${quoted(keyspaceOf(place))}.${quoted(place.name)}`
const columnsOf = ({ table }: Place): string =>
  ['partition', 'seq', ...table.map(({ name }) => quoted(name))].join(', ')

async function createTable(place: Place, condition: '' | 'IF NOT EXISTS', client: Client): Promise<void> {
  if (place.ownsKeyspace || !place.endpoint.keyspace) {
    const replicas = `'${client.dataCenter.replaceAll("'", "''")}': ${Math.min(MOST_REPLICAS, localNodesOf(client))}`
    const replication = `{'class': 'NetworkTopologyStrategy', ${replicas}}`
    await client.execute(`CREATE KEYSPACE IF NOT EXISTS ${quoted(keyspaceOf(place))} WITH replication = ${replication}`)
  }
  const columns = place.table.map(({ name, type }) => `${quoted(name)} ${cqlTypes[type]}, `).join('')
  // Without an id for each write, a second write of a row would replace the first and never be counted.
  await client.execute(
    `CREATE TABLE ${condition} ${tableOf(place)} (partition int, seq bigint, write_id timeuuid, ${columns}
       PRIMARY KEY (partition, seq, write_id))`,
  )
}

/** The tables' layout is in docs/stores.md. */
export const cassandraSink: Sink = {
  polled: true,

  inspect: inspectCassandra,

  async create(place: Place, signal: AbortSignal): Promise<void> {
    await using client = await openClient(place.endpoint)
    await unlessAborted(createTable(place, '', client), signal)
  },

  async ensure(place: Place, signal: AbortSignal): Promise<void> {
    await using client = await openClient(place.endpoint)
    const query = 'SELECT column_name, type FROM system_schema.columns WHERE keyspace_name = ? AND table_name = ?'
    const { rows } = await unlessAborted(client.execute(query, [keyspaceOf(place), place.name], SCHEMA_READ), signal)
    if (rows.length === 0) return await unlessAborted(createTable(place, 'IF NOT EXISTS', client), signal)
    const found = rows.map((row) => `${row.column_name} ${row.type}`)
    const columns = place.table.map(({ name, type }) => `${name} ${cqlTypes[type]}`)
    const missing = ['partition int', 'seq bigint', 'write_id timeuuid', ...columns].find((one) => !found.includes(one))
    if (missing) throw new InputError(`Cassandra's table ${tableOf(place)} exists, and has no column "${missing}".`)
  },

  async drop(place: Place, signal: AbortSignal): Promise<void> {
    await using client = await openClient(place.endpoint)
    const target = place.ownsKeyspace
      ? `KEYSPACE IF EXISTS ${quoted(keyspaceOf(place))}`
      : `TABLE IF EXISTS ${tableOf(place)}`
    await unlessAborted(client.execute(`DROP ${target}`), signal)
  },

  async writer(place: Place): Promise<Writer> {
    const client = await openClient(place.endpoint)
    const query = `INSERT INTO ${tableOf(place)} (${columnsOf(place)}, write_id) VALUES (?, ?, ${'?, '.repeat(place.table.length)}now())`
    return {
      async write(rows: readonly Row[], signal: AbortSignal): Promise<void> {
        // A batch within one partition is one mutation. Across partitions it is slower, and refused when large.
        const batches = [...Map.groupBy(rows, (row) => row.partition)].map(([partition, own]) =>
          own.map(({ seq, values }) => ({ query, params: [partition, seq, ...values] })),
        )
        const writes = batches.map((batch) => client.batch(batch, { prepare: true, logged: false }))
        await unlessAborted(Promise.all(writes), signal)
      },
      [Symbol.asyncDispose]: () => client.shutdown(),
    }
  },

  async reader(place: Place): Promise<RangeReader> {
    const client = await openClient(place.endpoint)
    const query = `SELECT ${columnsOf(place)} FROM ${tableOf(place)} ${IN_RANGE}`
    return {
      async read({ partition, from, to }: PartitionRange, signal: AbortSignal): Promise<Row[]> {
        const rows: Row[] = []
        for await (const page of pagesOf(client, query, [partition, from, to])) {
          signal.throwIfAborted()
          for (const row of page) rows.push(rowOf(row, place))
        }
        return rows
      },
      [Symbol.asyncDispose]: () => client.shutdown(),
    }
  },

  async *watch(place: Place, signal: AbortSignal): AsyncIterable<RowId[]> {
    await using client = await openClient(place.endpoint)
    const query = `SELECT seq FROM ${tableOf(place)} ${IN_RANGE}`
    const idsIn = async ({ partition, from, to }: PartitionRange): Promise<RowId[]> => {
      const ids: RowId[] = []
      for await (const page of pagesOf(client, query, [partition, from, to])) {
        for (const { seq } of page) ids.push({ partition, seq: seq.toNumber() })
      }
      return ids
    }
    yield* pollUnseen(place.partitions, async (ranges) => (await Promise.all(ranges.map(idsIn))).flat(), signal)
  },

  async *read(place: Place, signal: AbortSignal): AsyncIterable<Row[]> {
    // A write that fewer than a quorum acknowledged may be missing from any replica that a read does not ask.
    const { consistency = DEFAULT_CONSISTENCY } = place.endpoint
    const overlapping = consistency.endsWith('QUORUM') ? consistency : 'ALL'
    await using client = await openClient({ ...place.endpoint, consistency: overlapping })
    for await (const page of pagesOf(client, `SELECT ${columnsOf(place)} FROM ${tableOf(place)}`, [])) {
      signal.throwIfAborted()
      yield page.map((row) => rowOf(row, place))
    }
  },
}

function rowOf(row: cassandra.types.Row, { table }: Place): Row {
  const values = table.map(({ name, type }) => (type === 'integer' ? row[name]?.toNumber() : row[name]))
  return { partition: row.partition, seq: row.seq.toNumber(), values }
}

async function* pagesOf(
  client: cassandra.Client,
  query: string,
  params: number[],
): AsyncIterable<cassandra.types.Row[]> {
  let pageState: string | undefined
  do {
    const page = await client.execute(query, params, { prepare: true, fetchSize: PAGE_ROWS, pageState })
    pageState = page.pageState
    yield page.rows
  } while (pageState)
}
