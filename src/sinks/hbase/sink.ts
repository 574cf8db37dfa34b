import { randomBytes } from 'node:crypto'
import { setMaxListeners } from 'node:events'
import type { Endpoint } from '../../model/endpoint.ts'
import type { Row, RowId } from '../../model/row.ts'
import type { Inspection, PartitionRange, Place, RangeReader, Sink, Writer } from '../../model/sink.ts'
import { retry } from '../../model/time.ts'
import { pollUnseen } from '../poll-unseen.ts'
import { callMaster } from './master.ts'
import { isRefusal, unlessRefused } from './refusal.ts'
import { type KeyRange, WHOLE_TABLE } from './regions.ts'
import { decodeKey, decodeValues, encodeKey, encodeValues } from './row-codec.ts'
import { DEFAULT_NAMESPACE, TableClient } from './table-client.ts'

export const FAMILY = 'f'
const SCHEMA_CHANGE = { ms: 120_000, pauseMs: 10 }

export const tableNameOf = ({ endpoint, name }: Place): object => ({
  namespace: endpoint.namespace ?? DEFAULT_NAMESPACE,
  qualifier: name,
})

/** Gives each cell a qualifier of its own. Versions would not count duplicates: two in a millisecond become one. */
function qualifiers(): () => Buffer {
  const writerId = randomBytes(8)
  let count = 0n
  return () => {
    const qualifier = Buffer.allocUnsafe(16)
    qualifier.writeBigInt64BE(count++, writerId.copy(qualifier))
    return qualifier
  }
}

function keysOf({ partition, from, to }: PartitionRange): KeyRange {
  return { start: encodeKey({ partition, seq: from }), stop: encodeKey({ partition, seq: to }) }
}

async function* rowsIn(
  client: TableClient,
  keys: KeyRange,
  { table }: Place,
  signal: AbortSignal,
): AsyncIterable<Row[]> {
  for await (const rows of client.scan(keys, 'cells', signal)) {
    yield rows.flat().map(({ row, value }) => ({
      ...decodeKey(row.toBuffer()),
      values: decodeValues(value.toBuffer(), table),
    }))
  }
}

async function idsIn(client: TableClient, range: PartitionRange, signal: AbortSignal): Promise<RowId[]> {
  const ids: RowId[] = []
  for await (const rows of client.scan(keysOf(range), 'keys', signal)) {
    for (const { row } of rows.flat()) ids.push(decodeKey(row.toBuffer()))
  }
  return ids
}

/** A cluster gets a region for each partition, or one of its servers would take every write. */
function orderTable(place: Place, signal: AbortSignal): Promise<void> {
  const tableSchema = { tableName: tableNameOf(place), columnFamilies: [{ name: FAMILY }] }
  const splitKeys = regionStarts(place).slice(1).map(encodeKey)
  return callMaster(place.endpoint, 'CreateTable', { tableSchema, splitKeys }, signal)
}

function regionStarts({ endpoint, partitions }: Place): RowId[] {
  return Array.from({ length: endpoint.attached ? partitions : 1 }, (_, partition) => ({ partition, seq: 0 }))
}

/** The master answers as soon as it has begun. */
async function awaitTable(place: Place, signal: AbortSignal): Promise<void> {
  using client = new TableClient(place.endpoint, place.name)
  const failure = `HBase did not open the table ${place.name}`
  for (const { partition } of regionStarts(place))
    await retry(() => idsIn(client, { partition, from: 0, to: 1 }, signal), { ...SCHEMA_CHANGE, failure, signal })
}

/** The tables' layout is in docs/stores.md. */
export const hbaseSink: Sink = {
  polled: true,

  async inspect(endpoint: Endpoint, signal: AbortSignal): Promise<Inspection> {
    const { namespace = DEFAULT_NAMESPACE } = endpoint
    await callMaster(endpoint, 'GetNamespaceDescriptor', { namespaceName: namespace }, signal).catch((error) => {
      throw isRefusal(error, 'NamespaceNotFoundException') ? new Error(`it has no namespace "${namespace}"`) : error
    })
    // The master can be within reach when the region servers, by the names that they give, are not.
    using client = new TableClient(endpoint, 'kappabench')
    await client.lookUpRegions().catch(unlessRefused('TableNotFoundException'))
    return { endpoint, version: null, settings: { namespace } }
  },

  async create(place: Place, signal: AbortSignal): Promise<void> {
    await orderTable(place, signal)
    await awaitTable(place, signal)
  },

  async ensure(place: Place, signal: AbortSignal): Promise<void> {
    await orderTable(place, signal).catch(unlessRefused('TableExistsException'))
    await awaitTable(place, signal)
  },

  // Each step may be under way or done already, so both are asked for until the master knows no such table.
  async drop(place: Place, signal: AbortSignal): Promise<void> {
    const request = { tableName: tableNameOf(place) }
    const attempt = async (): Promise<void> => {
      try {
        await callMaster(place.endpoint, 'DisableTable', request, signal).catch(
          unlessRefused('TableNotEnabledException'),
        )
        await callMaster(place.endpoint, 'DeleteTable', request, signal)
      } catch (error) {
        if (isRefusal(error, 'TableNotFoundException')) return
        throw error
      }
      throw new Error('it is still being deleted')
    }
    await retry(attempt, { ...SCHEMA_CHANGE, failure: `HBase did not drop the table ${place.name}`, signal })
  },

  async writer(place: Place): Promise<Writer> {
    const client = new TableClient(place.endpoint, place.name)
    const nextQualifier = qualifiers()
    return {
      async write(rows: readonly Row[], signal: AbortSignal): Promise<void> {
        const cells = rows.map((row) => ({
          key: encodeKey(row),
          family: FAMILY,
          qualifier: nextQualifier(),
          value: encodeValues(row.values, place.table),
        }))
        await client.put(cells, signal)
      },
      [Symbol.asyncDispose]: async () => client[Symbol.dispose](),
    }
  },

  async reader(place: Place): Promise<RangeReader> {
    const client = new TableClient(place.endpoint, place.name)
    return {
      async read(range: PartitionRange, signal: AbortSignal): Promise<Row[]> {
        const pages: Row[][] = []
        for await (const page of rowsIn(client, keysOf(range), place, signal)) pages.push(page)
        return pages.flat()
      },
      [Symbol.asyncDispose]: async () => client[Symbol.dispose](),
    }
  },

  async *watch(place: Place, signal: AbortSignal): AsyncIterable<RowId[]> {
    using client = new TableClient(place.endpoint, place.name)
    // Every range's scan listens to it, and Node would take more than ten for a leak.
    setMaxListeners(0, signal)
    const look = async (ranges: PartitionRange[]): Promise<RowId[]> =>
      (await Promise.all(ranges.map((range) => idsIn(client, range, signal)))).flat()
    yield* pollUnseen(place.partitions, look, signal)
  },

  async *read(place: Place, signal: AbortSignal): AsyncIterable<Row[]> {
    using client = new TableClient(place.endpoint, place.name)
    yield* rowsIn(client, WHOLE_TABLE, place, signal)
  },
}
