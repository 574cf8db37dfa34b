import { type Attach, isUsedBy } from '../model/attach.ts'
import type { Endpoint } from '../model/endpoint.ts'
import type { JobHost } from '../model/job.ts'
import type { Scenario } from '../model/scenario.ts'
import type { Limits, Running } from '../model/service.ts'
import { nativeSettingsOf, type Settings, storesOf } from '../model/settings.ts'
import type { StoreName } from '../model/sink.ts'
import { type Observer, observerServer } from '../observer/observer.ts'
import { processors } from '../processors/processors.ts'
import { stormSubmitter } from '../processors/storm/processor.ts'
import { ControlChannel, type Methods } from '../runtimes/control-channel.ts'
import { kafkaServer } from '../services/kafka/server.ts'
import type { Demand } from '../services/needs.ts'
import type { Server } from '../services/server.ts'
import type { ServerPool, StartedServer } from '../services/server-pool.ts'
import { storeServers } from '../services/stores.ts'
import { type Source, sourceServer } from '../source/source.ts'
import { Attachment } from './attachment.ts'

export type Controlled<T extends Methods<T>> = StartedServer & { channel: ControlChannel<T> }

interface Site {
  endpoint: Endpoint
  servers: StartedServer[]
}

/** The services that one trial uses. An attached one has an endpoint, and no started server. */
export interface Stage {
  broker: Endpoint
  brokers: StartedServer[]
  /** The servers of the kafka sink are the brokers. */
  stores: (Site & { kind: StoreName })[]
  /** With an attached Storm, the host only submits jobs, and its usage is not the engine's. */
  nimbus: Endpoint | undefined
  host: Controlled<JobHost>
  source: Controlled<Source>
  observer: Controlled<Observer>
  attachment: Attachment
}

export function serversOf({ brokers, stores, host, source, observer }: Stage): StartedServer[] {
  return [...new Set([...brokers, ...stores.flatMap(({ servers }) => servers), host, source, observer])]
}

function limitsOf(memoryBytes: number, millicores: number | null): Limits {
  return { memoryBytes, ...(millicores && { cpus: millicores / 1000 }) }
}

function hostDemand(settings: Settings, attach: Attach): Demand {
  if (attach.storm && isUsedBy('storm', settings)) return { server: stormSubmitter }
  const limits = limitsOf(settings.processorMemoryBytes, settings.processorMillicores)
  return { server: processors[settings.processor].host, ...limits }
}

function brokerDemand({ brokers, brokerMemoryBytes, brokerMillicores }: Settings): Demand {
  return { server: kafkaServer, nodes: brokers, ...limitsOf(brokerMemoryBytes, brokerMillicores) }
}

/** The brokers, the stores and the processor's host that must be started for these settings. */
export function demandsOf(settings: Settings, attach: Attach = {}): Demand[] {
  const stores = storesOf(settings).filter((kind) => kind !== 'kafka' && !attach[kind])
  return [
    ...(attach.kafka ? [] : [brokerDemand(settings)]),
    ...stores.map((kind) => ({ server: storeServers[kind] })),
    hostDemand(settings, attach),
  ]
}

export function serversFor(settings: Settings, attach: Attach = {}): Server[] {
  return demandsOf(settings, attach).map(({ server }) => server)
}

/** Gives each trial the processes that it needs, and keeps them for the next. */
export class Rig {
  private readonly channels = new WeakMap<Running, unknown>()

  constructor(
    private readonly pool: ServerPool,
    private readonly jit: Scenario['jit'],
    private readonly attachment = new Attachment(),
  ) {}

  async stageFor(settings: Settings, signal: AbortSignal): Promise<Stage> {
    const { pool, jit, attachment } = this
    const { attach, endpoints } = attachment
    // What an earlier trial failed to remove could weigh on this one.
    await attachment.settle(signal)
    const service = async (attached: Endpoint | undefined, { server, nodes = 1, ...limits }: Demand): Promise<Site> => {
      if (attached) return { endpoint: attached, servers: [] }
      const options = { jit, native: nativeSettingsOf(settings, server.name), ...limits }
      const servers = await pool.ensureCluster(server, options, nodes, signal)
      return { endpoint: (servers[0] as StartedServer).endpoint, servers }
    }
    const controlled = async <T extends Methods<T>>({ server, ...limits }: Demand): Promise<Controlled<T>> =>
      this.controlled<T>(await pool.ensure(server, { jit, native: {}, ...limits }, signal))
    // These return at once, and finish starting while the JVMs do.
    const source = await controlled<Source>({ server: sourceServer })
    const observer = await controlled<Observer>({ server: observerServer })
    const host = await controlled<JobHost>(hostDemand(settings, attach))
    const kafka = await service(endpoints.kafka, brokerDemand(settings))
    const stores: Stage['stores'] = []
    for (const kind of storesOf(settings))
      stores.push({
        kind,
        ...(kind === 'kafka' ? kafka : await service(endpoints[kind], { server: storeServers[kind] })),
      })
    const nimbus = isUsedBy('storm', settings) ? endpoints.storm : undefined
    return { broker: kafka.endpoint, brokers: kafka.servers, stores, nimbus, host, source, observer, attachment }
  }

  /** For processes whose state is not known, so that the next trial gets new ones. */
  async discard(servers: readonly StartedServer[]): Promise<void> {
    await Promise.all(servers.map(({ name }) => this.pool.stop(name)))
  }

  private controlled<T extends Methods<T>>(server: StartedServer): Controlled<T> {
    const channel =
      (this.channels.get(server.running) as ControlChannel<T>) ?? new ControlChannel<T>(server.name, server.running)
    this.channels.set(server.running, channel)
    return { ...server, channel }
  }
}
