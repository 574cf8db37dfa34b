import type { Endpoint } from './endpoint.ts'
import type { Row, RowId, Table } from './row.ts'

export const storeNames = ['cassandra', 'hbase', 'druid', 'kafka'] as const
export type StoreName = (typeof storeNames)[number]

/** Where one trial's rows go in one store. */
export interface Place {
  kind: StoreName
  endpoint: Endpoint
  /** The trial's Kafka, for a store that is fed from a topic. */
  broker: Endpoint
  /** Of a table: lower-case letters, digits and underscores, at most 48. A topic's may start with the user's prefix. */
  name: string
  table: Table
  partitions: number
  /** Of its topic, if it has one. */
  topicOptions?: TopicOptions
  /** The endpoint's keyspace is made for this place alone, and goes with it. */
  ownsKeyspace?: true
}

/** What is left out is the cluster's default. */
export interface TopicOptions {
  replicationFactor?: number | undefined
  /** Under Kafka's own names. */
  settings?: Readonly<Record<string, string>>
}

/** What an attached store says of itself. */
export interface Inspection {
  /** With what the user left out and the store could tell, such as the data centre. */
  endpoint: Endpoint
  version: string | null
  settings: Record<string, string>
}

/** Puts rows in one place of one store. */
export interface Writer extends AsyncDisposable {
  /** Resolves once the store has acknowledged every row. If it rejects, any of them may have been written. */
  write(rows: readonly Row[], signal: AbortSignal): Promise<void>
}

/** The rows of a partition with `from` <= seq < `to`. */
export interface PartitionRange {
  partition: number
  from: number
  to: number
}

/** Reads parts of one place, one at a time, on connections that it keeps. */
export interface RangeReader extends AsyncDisposable {
  /** The writes that are visible now, duplicates included, in any order. */
  read(range: PartitionRange, signal: AbortSignal): Promise<Row[]>
}

/** By default, every processor batches alike for every store: this many rows a write at most, and this many writes at once. */
export const ROWS_PER_WRITE = 100
export const WRITES_IN_FLIGHT = 4

export interface Sink {
  /** Whether `watch` asks the store at intervals, or is told of rows as they come. */
  polled: boolean
  /** Connects and changes nothing. Rejects with the reason if the store cannot be used as the endpoint says. */
  inspect(endpoint: Endpoint, signal: AbortSignal): Promise<Inspection>
  /** Resolves once the place takes writes. */
  create(place: Place, signal: AbortSignal): Promise<void>
  /** Like `create`, but a place that exists is kept as it is. */
  ensure(place: Place, signal: AbortSignal): Promise<void>
  /** Does nothing if the place is gone. */
  drop(place: Place, signal: AbortSignal): Promise<void>
  writer(place: Place): Promise<Writer>
  reader(place: Place): Promise<RangeReader>
  /** Yields after each look at the store, even an empty one. An id may come again. Ends when the signal aborts. */
  watch(place: Place, signal: AbortSignal): AsyncIterable<RowId[]>
  /** Every write, duplicates included, in any order. */
  read(place: Place, signal: AbortSignal): AsyncIterable<Row[]>
}

/** The time between looks at a polled store. Past eight partitions it grows, or the looks would load the store. */
export function pollIntervalMs(partitions: number): number {
  return Math.max(20, 2.5 * partitions)
}
