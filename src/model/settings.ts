import { type StoreName, storeNames } from './sink.ts'
import { bytes, cores, count, duration, offsets, percent, type Quantity } from './units.ts'

export const processorNames = ['adapter', 'storm', 'samza'] as const
export type ProcessorName = (typeof processorNames)[number]
export const compressions = ['none', 'gzip', 'snappy', 'lz4', 'zstd'] as const
export type Compression = (typeof compressions)[number]
export type Acks = 'all' | '1' | '0'
export const shapes = ['steady', 'burst', 'ramp', 'square'] as const
export type Shape = (typeof shapes)[number]
export const faults = ['none', 'kill-processor', 'kill-broker', 'pause-sink', 'flaky-sink'] as const
export type Fault = (typeof faults)[number]

/** `native.SERVER.NAME` passes a setting, under its own name, to the broker, an engine or a store. */
export type NativeKey = `native.${string}`
export type NativeValue = string | number | boolean

/** Everything that can differ between points. A setting that does not apply to a point is null. */
export interface Settings {
  processor: ProcessorName
  /** One store, or several joined by `+`. */
  sink: string
  /** Overrides the workload's command. It is the argument list, as JSON. */
  command: string | null
  /** The trials of a point whose load is `search` are paced, each at its own rate. */
  load: 'replay' | 'backlog' | 'paced' | 'search'
  rate: number | null
  durationMs: number | null
  shape: Shape | null
  peakRate: number | null
  shapePeriodMs: number | null
  /** How long a paced load first runs at a quarter of its rate. Those rows are checked, and not timed. */
  leadInMs: number | null
  searchP99Ms: number | null
  searchFromRate: number | null
  fault: Fault
  pauseMs: number | null
  flakyPercent: number | null
  commitPeriodMs: number
  maxUncommitted: number | null
  /** Null leaves each client at its tuned default. */
  kafkaBufferBytes: number | null
  brokerMemoryBytes: number
  processorMemoryBytes: number
  /** Null is no limit. */
  brokerMillicores: number | null
  processorMillicores: number | null
  brokers: number
  /** Null is every broker up to three, or an attached cluster's own default. */
  replicationFactor: number | null
  partitions: number
  parallelism: number
  samplesPerRecord: number
  compression: Compression
  acks: Acks
  [native: NativeKey]: NativeValue | null
}

export type SettingKey = keyof Settings
export type SettingValue = NativeValue | null

export interface Declaration {
  /** Its name in a stored run, which carries the unit. */
  key: SettingKey
  /** For a chart's axis or a table's heading. */
  title: string
  meaning: string
  fallback: SettingValue
  form:
    | { quantity: Quantity; least: number; most: number }
    | { choices: readonly string[]; joinable?: true }
    | { command: true }
  appliesTo?: (settings: Settings) => boolean
}

const isPaced = ({ load }: Settings): boolean => load === 'paced'
const isSearch = ({ load }: Settings): boolean => load === 'search'
const isScheduled = (settings: Settings): boolean => isPaced(settings) || isSearch(settings)

/** By the name that a scenario uses. */
export const declarations = {
  processor: {
    key: 'processor',
    title: 'Processor',
    meaning: 'What runs the workload',
    fallback: 'adapter',
    form: { choices: processorNames },
  },
  sink: {
    key: 'sink',
    title: 'Store',
    meaning: 'Where rows go: one store, or several joined by +',
    fallback: 'cassandra',
    form: { choices: storeNames, joinable: true },
  },
  command: {
    key: 'command',
    title: 'Command',
    meaning: "A program and its arguments, in place of the workload's command",
    fallback: null,
    form: { command: true },
  },
  load: {
    key: 'load',
    title: 'Load',
    meaning: 'How records arrive. Giving a rate makes it paced',
    fallback: 'replay',
    form: { choices: ['replay', 'backlog', 'paced', 'search'] },
  },
  rate: {
    key: 'rate',
    title: 'Rate (samples/s)',
    meaning: 'Samples a second in a paced load',
    fallback: null,
    form: { quantity: count, least: 1, most: 1e9 },
    appliesTo: isPaced,
  },
  duration: {
    key: 'durationMs',
    title: 'Duration',
    meaning: 'How long a paced load, or each probe of a search, lasts',
    fallback: 10_000,
    form: { quantity: duration, least: 100, most: 86_400_000 },
    appliesTo: isScheduled,
  },
  shape: {
    key: 'shape',
    title: 'Load shape',
    meaning: 'How a paced load moves between rate and peakRate',
    fallback: 'steady',
    form: { choices: shapes },
    appliesTo: isPaced,
  },
  peakRate: {
    key: 'peakRate',
    title: 'Peak rate (samples/s)',
    meaning: 'The other rate of a shaped load. It is four times rate by default',
    fallback: null,
    form: { quantity: count, least: 1, most: 1e9 },
    appliesTo: (settings: Settings): boolean => isPaced(settings) && settings.shape !== 'steady',
  },
  shapePeriod: {
    key: 'shapePeriodMs',
    title: 'Shape period',
    meaning: "A burst's length, or a square wave's cycle. By default, a fifth and a half of the duration",
    fallback: null,
    form: { quantity: duration, least: 100, most: 86_400_000 },
    appliesTo: (settings: Settings): boolean =>
      isPaced(settings) && (settings.shape === 'burst' || settings.shape === 'square'),
  },
  leadIn: {
    key: 'leadInMs',
    title: 'Lead-in',
    meaning: 'An untimed start at a quarter of the rate. A search chooses its own by default',
    fallback: null,
    form: { quantity: duration, least: 0, most: 3_600_000 },
    appliesTo: isScheduled,
  },
  'search.p99': {
    key: 'searchP99Ms',
    title: 'Latency target',
    meaning: 'Find the highest rate at which p99 latency stays under this',
    fallback: null,
    form: { quantity: duration, least: 1, most: 3_600_000 },
    appliesTo: isSearch,
  },
  'search.from': {
    key: 'searchFromRate',
    title: 'First rate (samples/s)',
    meaning: "The rate of a search's first probe",
    fallback: 2000,
    form: { quantity: count, least: 1, most: 1e9 },
    appliesTo: isSearch,
  },
  fault: {
    key: 'fault',
    title: 'Fault',
    meaning: 'What goes wrong during each trial',
    fallback: 'none',
    form: { choices: faults },
  },
  pause: {
    key: 'pauseMs',
    title: 'Pause',
    meaning: 'How long pause-sink stops the stores',
    fallback: 3000,
    form: { quantity: duration, least: 10, most: 60_000 },
    appliesTo: ({ fault }: Settings): boolean => fault === 'pause-sink',
  },
  flakyShare: {
    key: 'flakyPercent',
    title: 'Failing writes',
    meaning: 'The share of writes that flaky-sink fails',
    fallback: 5,
    form: { quantity: percent, least: 1, most: 90 },
    appliesTo: ({ fault }: Settings): boolean => fault === 'flaky-sink',
  },
  commitPeriod: {
    key: 'commitPeriodMs',
    title: 'Commit period',
    meaning: 'Time between offset commits',
    fallback: 1000,
    form: { quantity: duration, least: 10, most: 3_600_000 },
  },
  maxUncommitted: {
    key: 'maxUncommitted',
    title: 'Uncommitted limit',
    meaning: 'Records read and not yet committed, per partition: a count, or bytes at 8 bytes an offset',
    fallback: 10_000_000,
    form: { quantity: offsets, least: 1, most: 2e9 },
    appliesTo: ({ processor }: Settings): boolean => processor !== 'samza',
  },
  kafkaBuffer: {
    key: 'kafkaBufferBytes',
    title: 'Kafka buffer',
    meaning: "Size of the source's batches and of the processor's fetches",
    fallback: null,
    form: { quantity: bytes, least: 100, most: 64 * 2 ** 20 },
  },
  brokerMemory: {
    key: 'brokerMemoryBytes',
    title: 'Broker memory',
    meaning: "Each broker's heap or, under Docker, its container's limit",
    fallback: 1e9,
    form: { quantity: bytes, least: 4e6, most: 1e12 },
  },
  processorMemory: {
    key: 'processorMemoryBytes',
    title: 'Processor memory',
    meaning: "The heap of the processor and of each program instance or, under Docker, its container's limit",
    fallback: 1e9,
    form: { quantity: bytes, least: 4e6, most: 1e12 },
  },
  brokerCpus: {
    key: 'brokerMillicores',
    title: 'Broker CPUs',
    meaning: "The CPU limit of each broker's container",
    fallback: null,
    form: { quantity: cores, least: 100, most: 1_024_000 },
  },
  processorCpus: {
    key: 'processorMillicores',
    title: 'Processor CPUs',
    meaning: "The CPU limit of the processor's container",
    fallback: null,
    form: { quantity: cores, least: 100, most: 1_024_000 },
  },
  brokers: {
    key: 'brokers',
    title: 'Brokers',
    meaning: 'Brokers in the Kafka cluster',
    fallback: 1,
    form: { quantity: count, least: 1, most: 9 },
  },
  replicationFactor: {
    key: 'replicationFactor',
    title: 'Replication factor',
    meaning: 'Copies of each partition. By default, one on each broker, up to three',
    fallback: null,
    form: { quantity: count, least: 1, most: 9 },
  },
  partitions: {
    key: 'partitions',
    title: 'Partitions',
    meaning: 'Partitions of the input topic',
    fallback: 1,
    form: { quantity: count, least: 1, most: 1024 },
  },
  parallelism: {
    key: 'parallelism',
    title: 'Parallelism',
    meaning: "The processor's tasks, or the adapter's program instances",
    fallback: 1,
    form: { quantity: count, least: 1, most: 256 },
  },
  samplesPerRecord: {
    key: 'samplesPerRecord',
    title: 'Samples per record',
    meaning: 'Samples of one key in each Kafka record',
    fallback: 1,
    form: { quantity: count, least: 1, most: 10_000 },
  },
  compression: {
    key: 'compression',
    title: 'Compression',
    meaning: "The source's compression",
    fallback: 'none',
    form: { choices: compressions },
  },
  acks: {
    key: 'acks',
    title: 'Acks',
    meaning: "The source's acknowledgements. Only all is idempotent",
    fallback: 'all',
    form: { choices: ['all', '1', '0'] },
  },
} as const satisfies Record<string, Declaration>

export type SettingName = keyof typeof declarations

export const defaultSettings = Object.fromEntries(
  Object.values(declarations).map(({ key, fallback }) => [key, fallback]),
) as unknown as Readonly<Settings>

export function storesOf({ sink }: Pick<Settings, 'sink'>): StoreName[] {
  return sink.split('+') as StoreName[]
}

/** The native settings that a point passes to one server, under the server's own names. */
export function nativeSettingsOf(settings: Settings, server: string): Record<string, NativeValue> {
  const prefix = `native.${server}.`
  return Object.fromEntries(
    Object.entries(settings)
      .filter(([key, value]) => key.startsWith(prefix) && value !== null)
      .map(([key, value]) => [key.slice(prefix.length), value]),
  )
}

const declarationsByKey = new Map<string, Declaration>(Object.values(declarations).map((each) => [each.key, each]))

/** Sets each setting that does not apply to null. */
export function withoutInapplicable(settings: Settings): Settings {
  const servers = ['kafka', settings.processor, ...storesOf(settings)]
  const applies = (key: string): boolean =>
    key.startsWith('native.')
      ? servers.includes(key.split('.')[1] ?? '')
      : (declarationsByKey.get(key)?.appliesTo?.(settings) ?? true)
  const result = { ...settings }
  for (const key in result) if (!applies(key)) Object.assign(result, { [key]: null })
  return result
}
