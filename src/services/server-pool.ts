import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { Endpoint } from '../model/endpoint.ts'
import type { ServerRecord } from '../model/run.ts'
import type { Running, Runtime } from '../model/service.ts'
import { retry } from '../model/time.ts'
import { LOOPBACK } from '../runtimes/free-ports.ts'
import { processRuntime } from '../runtimes/process-runtime.ts'
import type { Server, ServerDefinition, ServerOptions } from './server.ts'

const START_TIMEOUT_MS = 240_000

export interface StartedServer {
  /** Differs for each start. */
  id: string
  name: string
  endpoint: Endpoint
  running: Running
  record: ServerRecord
}

export interface PoolOptions {
  runtime: Runtime
  workDirectory: string
  logDirectory: string
  report: (activity: string) => void
}

interface Cluster {
  options: ServerOptions
  runtime: Runtime
  /** The first node has the server's name, and the others a number after it. */
  names: string[]
  ports: number[]
  nodes: StartedServer[]
  uses: number
}

/** Keeps at most one cluster of each server, until a node dies, its options change or it is due for recycling. */
export class ServerPool implements AsyncDisposable {
  private readonly clusters = new Set<Cluster>()
  private starts = 0

  constructor(private readonly setup: PoolOptions) {}

  async ensure(server: Server, options: ServerOptions, signal: AbortSignal): Promise<StartedServer> {
    const [only] = await this.ensureCluster(server, options, 1, signal)
    return only as StartedServer
  }

  /** The nodes all start before any is asked whether it is ready, since a quorum needs them together. */
  async ensureCluster(
    server: Server,
    options: ServerOptions,
    size: number,
    signal: AbortSignal,
  ): Promise<StartedServer[]> {
    const kept = this.clusterOf(server.name)
    const isWhole = kept?.nodes.length === size && kept.nodes.every(({ running }) => !running.died.aborted)
    const isFit = isWhole && isDeepStrictEqual(kept.options, options)
    if (isFit && ++kept.uses <= (server.trialsPerStart ?? Number.POSITIVE_INFINITY)) return kept.nodes
    await this.stop(server.name)
    const runtime = server.onHost ? processRuntime : this.setup.runtime
    const names = Array.from({ length: size }, (_, node) => (node === 0 ? server.name : `${server.name}-${node + 1}`))
    const ports = await runtime.takePorts(size * server.portCount)
    const cluster: Cluster = { options, runtime, names, ports, nodes: [], uses: 1 }
    this.clusters.add(cluster)
    try {
      await this.start(server, cluster, signal)
      await requireReady(server, cluster, signal)
      return cluster.nodes
    } catch (error) {
      await this.stop(server.name)
      throw error
    }
  }

  /** Kills a server, with the rest of its cluster, and removes its data. */
  async stop(name: string): Promise<void> {
    const cluster = this.clusterOf(name)
    if (!cluster) return
    this.clusters.delete(cluster)
    await Promise.all(cluster.nodes.map(({ running }) => running[Symbol.asyncDispose]()))
    cluster.runtime.releasePorts(cluster.ports)
    for (const folder of cluster.names) {
      await rm(join(this.setup.workDirectory, folder), { recursive: true, force: true, maxRetries: 3 })
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all([...this.clusters].flatMap(({ names }) => names).map((name) => this.stop(name)))
  }

  private clusterOf(name: string): Cluster | undefined {
    return [...this.clusters].find(({ names }) => names.includes(name))
  }

  private async start(server: Server, cluster: Cluster, signal: AbortSignal): Promise<void> {
    const { workDirectory, logDirectory, report } = this.setup
    const { options, runtime, names, ports } = cluster
    const { memoryBytes, cpus } = options
    const jars = server.jars ? await runtime.resolveJars(server.jars, signal, report) : { lib: '', classPath: '' }
    if (server.jars) report(`Starting ${server.name}`)
    const heapBytes = options.heapBytes ?? (memoryBytes ? runtime.heapWithin(memoryBytes) : server.defaultHeapBytes)
    const clusterPorts = names.map((_, node) => ports.slice(node * server.portCount, (node + 1) * server.portCount))
    const shared = { ...options, heapBytes, jars, host: LOOPBACK, bindHost: runtime.bindHost, clusterPorts }
    for (const [node, name] of names.entries()) {
      const directory = join(workDirectory, name)
      const definition = server.define({ ...shared, directory, node, ports: clusterPorts[node] ?? [] })
      const logFile = join(logDirectory, `${name}.log`)
      const running = await runtime.start(
        { ...definition, name, directory, logFile, limits: { memoryBytes, cpus } },
        signal,
      )
      const { endpoint } = definition
      cluster.nodes.push({
        id: `${name}-${++this.starts}`,
        name,
        endpoint,
        running,
        record: recordOf(server, definition),
      })
    }
  }
}

async function requireReady(
  { checkReady, checkNative }: Server,
  { nodes, options }: Cluster,
  signal: AbortSignal,
): Promise<void> {
  const alive = AbortSignal.any([signal, ...nodes.map(({ running }) => running.died)])
  for (const { name, endpoint } of nodes) {
    const failure = `${name} (see logs/${name}.log) was not ready`
    if (checkReady) await retry(() => checkReady(endpoint, alive), { ms: START_TIMEOUT_MS, failure, signal: alive })
  }
  const nativeNames = Object.keys(options.native)
  if (nodes[0] && nativeNames.length > 0) await checkNative?.(nodes[0].endpoint, nativeNames)
}

/** Leaves out whatever holds a path, which says nothing of the measurement and names this machine. */
function recordOf({ durability }: Server, { command, settings }: ServerDefinition): ServerRecord {
  const isPortable = (text: string): boolean => !/(^|[=:"])\/(?!\/\w)/.test(text)
  const texts = Object.entries(settings).map(([name, value]) => [name, String(value)] as const)
  return {
    flags: command.slice(1).filter((flag) => isPortable(flag) && !/^(-cp$|--add-)/.test(flag)),
    settings: Object.fromEntries(texts.filter(([, value]) => isPortable(value))),
    durability,
  }
}
