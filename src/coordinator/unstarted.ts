import type { FlowGraph } from '../flow/graph.ts'
import type { FlowProgress, SweepProgress } from './protocol.ts'

export function unstartedFlow(graph: FlowGraph): FlowProgress {
  return { kind: 'flow', graph, nodes: [], output: '', summary: null }
}

export function unplannedSweep(): SweepProgress {
  const unknown = { total: null, current: null, expectedEndMs: null, directory: null, answer: null }
  return { kind: 'scenario', done: 0, statuses: {}, ...unknown }
}
