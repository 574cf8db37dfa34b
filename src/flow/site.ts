import { join } from 'node:path'
import { launchOf } from '../adapter/launch.ts'
import { secretNamesOf } from '../model/attach.ts'
import { addressesOf, type Endpoint } from '../model/endpoint.ts'
import { InputError, messageOf } from '../model/errors.ts'
import type { Runtime } from '../model/service.ts'
import { createWorkDirectory } from '../runtimes/cache.ts'
import { openRuntime } from '../runtimes/open-runtime.ts'
import { needsOf } from '../services/needs.ts'
import { ServerPool } from '../services/server-pool.ts'
import { storeServers } from '../services/stores.ts'
import { type Endpoints, reachClusters, servicesOf } from './clusters.ts'
import type { Flow } from './flow-file.ts'
import type { FlowOptions } from './flow-options.ts'

/** Where a flow's steps run, and the servers that they use. */
export interface Site {
  runtime: Runtime
  workDirectory: string
  logDirectory: string
  broker: Endpoint
  endpoints: Endpoints
  /** Aborts when a server that the flow started has died. */
  broken: AbortSignal
}

/** Reaches the user's clusters, and starts the rest. */
export async function openSite(flow: Flow, options: FlowOptions, resources: AsyncDisposableStack): Promise<Site> {
  const { signal, onEvent } = options
  const report = (text: string): void => onEvent({ type: 'activity', text })
  const steps = Object.values(flow.steps)
  const endpoints = await reachClusters(flow, steps, flow.directory, signal)
  const missing = servicesOf(steps).filter((kind) => !endpoints[kind])
  const needs = {
    ...needsOf(missing.map((kind) => ({ server: storeServers[kind] }))),
    paths: [flow.directory],
    programs: steps.map(({ command }) => command[0] ?? ''),
    variables: secretNamesOf({ ...flow.stores, ...(flow.kafka && { kafka: flow.kafka }) }),
    hosts: Object.values(endpoints).flatMap((endpoint) => addressesOf(endpoint).map(({ host }) => host)),
  }
  const { path: workDirectory } = resources.use(await createWorkDirectory())
  const runtime = resources.use(await openRuntime(flow.runtime, needs, { signal, report }))
  if (runtime.name === 'process') requirePrograms(flow)
  const logDirectory = options.logDirectory ?? join(workDirectory, 'logs')
  const pool = resources.use(new ServerPool({ runtime, workDirectory, logDirectory, report }))
  const deaths: AbortSignal[] = []
  for (const kind of missing) {
    const { endpoint, running } = await pool.ensure(storeServers[kind], { jit: 'quick', native: {} }, signal)
    endpoints[kind] = endpoint
    deaths.push(running.died)
  }
  const broker = endpoints.kafka as Endpoint
  return { runtime, workDirectory, logDirectory, broker, endpoints, broken: AbortSignal.any(deaths) }
}

function requirePrograms({ steps, directory }: Flow): void {
  for (const [name, step] of Object.entries(steps)) {
    try {
      launchOf({ ...step, directory }, step.env)
    } catch (error) {
      throw new InputError(`${name}: ${messageOf(error)}`)
    }
  }
}
