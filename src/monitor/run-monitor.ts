import { join } from 'node:path'
import { Adapter } from '../adapter/adapter.ts'
import { ensureTables, placesOf } from '../flow/clusters.ts'
import type { FlowEvent } from '../flow/events.ts'
import { openSite, type Site } from '../flow/site.ts'
import type { Step } from '../flow/step.ts'
import { optionsOf, type StepOptions } from '../flow/step-options.ts'
import { Tasks } from '../flow/tasks.ts'
import { endOffsets } from '../kafka/admin.ts'
import type { AdapterEvent } from '../model/adapter-status.ts'
import type { Endpoint } from '../model/endpoint.ts'
import type { Place, Writer } from '../model/sink.ts'
import { sleep, unlessAborted } from '../model/time.ts'
import { loadSink } from '../sinks/sinks.ts'
import { Agent } from './agent.ts'
import { Archiver } from './archiver.ts'
import { openEventSender } from './event-sender.ts'
import { refuseForeignRows } from './foreign-rows.ts'
import type { MonitorConfig } from './monitor-file.ts'
import { flowOf } from './monitor-flow.ts'
import { claimFolder } from './positions.ts'

const STATUS_EVERY_MS = 1000

export interface MonitorStatus {
  /** Where the rows are. A row's seq is its event's offset. */
  place: Place
  topic: string
  /** The offset up to which the archive has the topic. */
  archived: number
  /** Events that the program has yet to be given. */
  lag: number | null
  stall: string | null
}

export interface MonitorWatch {
  /** Stops it in good order. */
  signal: AbortSignal
  onActivity(text: string): void
  warn(message: string): void
  /** Once a second, from when it is running. */
  onStatus(status: MonitorStatus): void
  /** The store has acknowledged the row before this seq. */
  onStored?(nextSeq: number): void
}

/** Runs the agent, the archive and the program until the signal, and rejects with its reason once nothing is left. */
export async function runMonitor(config: MonitorConfig, watch: MonitorWatch): Promise<never> {
  const { signal, onActivity, warn, onStatus } = watch
  const { topic } = config
  await using resources = new AsyncDisposableStack()
  resources.use(await claimFolder(config.archive))
  using agent = await Agent.open(config, warn)
  const flow = flowOf(config)
  const onEvent = (event: FlowEvent): void => void (event.type === 'activity' && onActivity(event.text))
  const site = await openSite(flow, { signal, onEvent, stdout: process.stdout }, resources)
  const { broker } = site
  for (const [name, { attached }] of Object.entries(site.endpoints))
    if (!attached) agent.follow({ name, file: join(site.logDirectory, `${name}.log`), from: 'start' })

  onActivity('Creating the topic and the table')
  const sender = resources.use(await openEventSender(broker, topic, signal))
  const options = programOptions(config, flow.steps.program as Step, site)
  const [place] = placesOf(options) as [Place]
  await ensureTables([place], signal)
  if (config.kafka) await refuseForeignRows(place, topic, signal)

  // These outlive the signal, to take the agent's last events.
  const tasks = resources.use(new Tasks([site.broken]))
  const archiver = new Archiver(config, broker, warn)
  void tasks.start(() => archiver.run(tasks.signal))
  const adapter = resources.use(startAdapter(config, options, watch))
  void tasks.start(async () => {
    while (adapter.state !== 'failed') {
      const { lag, stall, state } = adapter.statistics()
      if (state !== 'starting') onStatus({ place, topic, archived: archiver.nextOffset, lag, stall })
      await sleep(state === 'starting' ? 50 : STATUS_EVERY_MS, tasks.signal)
    }
    throw adapter.failure
  })
  // A Kafka that the monitor started goes with it, so a line is safe only once it is in the archive.
  const secure = (): Promise<void> => archiver.reach(sender.acknowledged(), tasks.signal)
  const collecting = agent.run({ send: sender.send, secure }, AbortSignal.any([signal, tasks.signal]))
  await unlessAborted(collecting, tasks.signal)
  const [end = 0] = await endOffsets(broker, topic)
  await archiver.reach(end, tasks.signal)
  await adapter.stop()
  throw signal.reason
}

function programOptions({ topic, directory }: MonitorConfig, step: Step, { broker, endpoints }: Site): StepOptions {
  return optionsOf(step, {
    broker,
    endpointOf: (store) => endpoints[store] as Endpoint,
    directory,
    partitions: 1,
    topicOf: () => topic,
    producersOf: () => 1,
  })
}

/** Each table has a group of its own, so a new table is filled from all that Kafka still has. */
function startAdapter(
  { topic, store, table }: MonitorConfig,
  options: StepOptions,
  { warn, onStored }: MonitorWatch,
): Adapter {
  return new Adapter({
    ...options,
    id: 'monitor',
    member: 'monitor',
    group: `${topic}-${store}-${table}`,
    async openWriter(place: Place): Promise<Writer> {
      const writer = await (await loadSink(place.kind)).writer(place)
      return {
        write: (rows, signal) => writer.write(rows, signal).then(() => onStored?.((rows.at(-1)?.seq ?? -1) + 1)),
        [Symbol.asyncDispose]: () => writer[Symbol.asyncDispose](),
      }
    },
    onEvent(event: AdapterEvent): void {
      if (event.kind === 'warning') warn(event.message)
      if (event.kind === 'state' && event.state === 'restarting')
        warn(`The program starts again, with empty windows. ${event.reason}`)
    },
  })
}
