import type { Endpoint } from '../model/endpoint.ts'
import type { Scenario } from '../model/scenario.ts'
import type { JarSet, Limits, ResolvedJars, Service } from '../model/service.ts'
import type { NativeValue } from '../model/settings.ts'

/** A server is started again when these change. */
export interface ServerOptions extends Limits {
  jit: Scenario['jit']
  /** Derived from `memoryBytes` unless given. With neither, the server has its own default. */
  heapBytes?: number
  /** The scenario's native settings, which override the server's own. */
  native: Readonly<Record<string, NativeValue>>
}

export interface ServerContext extends ServerOptions {
  directory: string
  /** Empty for a server that has no jars. */
  jars: ResolvedJars
  /** The address to advertise, and to reach other servers at. */
  host: string
  /** The address to listen on. */
  bindHost: string
  ports: readonly number[]
  /** Which node of its cluster this is, from 0. */
  node: number
  /** The ports of each node, this one's included. */
  clusterPorts: readonly (readonly number[])[]
}

export interface ServerDefinition extends Omit<Service, 'name' | 'directory' | 'logFile' | 'limits'> {
  endpoint: Endpoint
  /** Its configuration under its own names, for the stored run. */
  settings: Record<string, NativeValue>
}

/** A kind of long-lived process: the broker, a store, or the host of a processor's jobs. */
export interface Server {
  name: string
  /** Null if it is part of kappabench. */
  version: string | null
  jars: JarSet | null
  portCount: number
  /** Runs beside the harness under every runtime, since it shares the harness's clock. */
  onHost?: boolean
  /** For a JVM whose heap is no setting, if it is not the usual one. */
  defaultHeapBytes?: number
  /** For the estimate of a sweep's time. */
  startSeconds: number
  /** For a server that leaks: it is started afresh after this many trials, before that matters. */
  trialsPerStart?: number
  /** What an acknowledged write has survived, under our settings. */
  durability: string | null
  define(context: ServerContext): ServerDefinition
  /** One attempt, which is repeated until it resolves. A controlled server needs none. */
  checkReady?(endpoint: Endpoint, signal: AbortSignal): Promise<void>
  /** For a server that ignores a misspelt setting, and can be asked which it knows. Throws an `InputError`. */
  checkNative?(endpoint: Endpoint, names: readonly string[]): Promise<void>
}
