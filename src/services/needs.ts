import type { Limits } from '../model/service.ts'
import type { RuntimeNeeds } from '../runtimes/runtime-needs.ts'
import { DEFAULT_HEAP_BYTES } from './jvm.ts'
import type { Server } from './server.ts'

/** A server as one point of a sweep uses it. */
export interface Demand extends Limits {
  server: Server
  nodes?: number
}

/** A pool keeps one cluster of each server, so each counts once, at its largest. */
export function needsOf(demands: readonly Demand[]): RuntimeNeeds {
  const contained = demands.filter(({ server }) => !server.onHost)
  const byServer = [...Map.groupBy(contained, ({ server }) => server.name).values()]
  const total = (perNode: (demand: Demand) => number): number =>
    byServer.reduce((sum, uses) => sum + Math.max(...uses.map((use) => (use.nodes ?? 1) * perNode(use))), 0)
  return {
    java: contained.some(({ server }) => server.jars !== null),
    ports: total(({ server }) => server.portCount),
    memoryBytes: total(({ server, memoryBytes }) => memoryBytes ?? server.defaultHeapBytes ?? DEFAULT_HEAP_BYTES),
    cpus: Math.max(0, ...contained.map(({ cpus }) => cpus ?? 0)) || null,
  }
}
