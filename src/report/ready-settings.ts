import { stringify } from 'yaml'
import { counted } from '../analysis/wording.ts'
import { mechanismDeclarations } from '../model/mechanism-settings.ts'
import type { Run } from '../model/run.ts'
import type { Point } from '../model/scenario.ts'
import { nativeSettingsOf, type Settings, storesOf } from '../model/settings.ts'
import { ROWS_PER_WRITE } from '../model/sink.ts'
import { duration, formatBytes, percent } from '../model/units.ts'

const pairs = (settings: object): string[] =>
  Object.entries(settings).map(([name, value]) => `${name}=${String(value).replace(/\s+/g, ' ')}`)

const size = (memoryBytes: number, millicores: number | null): string[] => [
  `memory ${formatBytes(memoryBytes)}`,
  ...(millicores ? [`CPUs ${millicores / 1000}`] : []),
]

/** Those that differ from their defaults. */
const mechanismLines = (settings: Settings): string[] =>
  Object.entries(mechanismDeclarations).flatMap(([name, { key, form, fallback }]) => {
    const quantity = 'quantity' in form ? form.quantity : undefined
    const unit = quantity === duration ? 'ms' : quantity === percent ? '%' : ''
    return (settings[key] ?? fallback) === fallback ? [] : [`${name}: ${settings[key]}${unit}`]
  })

/** A point's settings as its processor reads them. What belongs to other systems follows in comments. */
export function readySettings({ id, settings }: Point, { effective }: Run): string {
  const { source = {}, processor = {} } = effective[id] ?? {}
  const own = {
    adapter: (): string[] => [
      "# For the adapter's file, beside its kafka, command, inputs and outputs:",
      ...(settings.command ? [`command: ${settings.command}`] : []),
      ...(processor.progress ? [`progress: ${processor.progress}`] : []),
      `commitPeriod: ${settings.commitPeriodMs}ms`,
      ...(settings.maxUncommitted === null ? [] : [`maxUncommitted: ${settings.maxUncommitted}`]),
      ...(settings.kafkaBufferBytes === null ? [] : [`kafkaBuffer: ${settings.kafkaBufferBytes}B`]),
      `parallelism: ${settings.parallelism}`,
      ...((settings.rowsPerWrite ?? ROWS_PER_WRITE) === ROWS_PER_WRITE
        ? []
        : [`rowsPerWrite: ${settings.rowsPerWrite}`]),
      ...mechanismLines(settings),
    ],
    storm: (): string[] => [
      "# Storm: topology.* go in the topology's Config, parallelismHint in its builder, and the rest in KafkaSpoutConfig.",
      stringify(processor, { schema: 'failsafe', lineWidth: 0 }).trimEnd(),
    ],
    samza: (): string[] => ["# For the Samza job's properties:", ...pairs(processor)],
  }[settings.processor]()
  const { partitions, samplesPerRecord, replicationFactor } = settings
  const natives = (server: string): string[] => pairs(nativeSettingsOf(settings, server))
  const others: [string, string[]][] = [
    ['Processor', size(settings.processorMemoryBytes, settings.processorMillicores)],
    ['Topic', pairs({ partitions, samplesPerRecord, ...(replicationFactor && { replicationFactor }) })],
    ['Producer', pairs(source)],
    [
      'Broker',
      [
        counted(settings.brokers, 'node'),
        ...size(settings.brokerMemoryBytes, settings.brokerMillicores),
        ...natives('kafka'),
      ],
    ],
    ...storesOf(settings).map((store): [string, string[]] => [
      'Store',
      [store, ...(store === 'kafka' ? [] : natives(store))],
    ]),
  ]
  return [...own, ...others.map(([name, values]) => `# ${name}: ${values.join(', ')}`)].join('\n')
}
