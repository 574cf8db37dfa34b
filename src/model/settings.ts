import { type LoadSettings, loadDeclarations } from './load-settings.ts'
import { type MechanismSettings, mechanismDeclarations } from './mechanism-settings.ts'
import { ROWS_PER_WRITE, type StoreName, storeNames } from './sink.ts'
import { type TroubleSettings, troubleDeclarations } from './trouble-settings.ts'
import { bytes, cores, count, duration, offsets, type Quantity } from './units.ts'

export const processorNames = ['adapter', 'storm', 'samza'] as const
export type ProcessorName = (typeof processorNames)[number]
const compressions = ['none', 'gzip', 'snappy', 'lz4', 'zstd'] as const
export type Compression = (typeof compressions)[number]
export type Acks = 'all' | '1' | '0'

/** `native.SERVER.NAME` passes a setting, under its own name, to the broker, an engine or a store. */
export type NativeKey = `native.${string}`
export type NativeValue = string | number | boolean

/** Everything that can differ between points. A setting that does not apply to a point is null. */
export interface Settings extends LoadSettings, TroubleSettings, MechanismSettings {
  processor: ProcessorName
  /** One store, or several joined by `+`. */
  sink: string
  /** Overrides the workload's command. It is the argument list, as JSON. */
  command: string | null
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
  rowsPerWrite: number | null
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
  /** The word for null in a report, if that is not "default". */
  unset?: string
  form:
    | { quantity: Quantity; least: number; most: number }
    | { choices: readonly string[]; joinable?: true }
    | { command: true }
  appliesTo?: (settings: Settings) => boolean
}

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
  ...loadDeclarations,
  ...troubleDeclarations,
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
  rowsPerWrite: {
    key: 'rowsPerWrite',
    title: 'Rows per write',
    meaning: 'The most rows that the adapter sends to a store at once',
    fallback: ROWS_PER_WRITE,
    form: { quantity: count, least: 1, most: 10_000 },
    appliesTo: ({ processor, retry }: Settings): boolean => processor === 'adapter' && retry !== 'reflow',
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
  ...mechanismDeclarations,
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
