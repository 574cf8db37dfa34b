import type { AdapterState, AdapterStatistics } from '../model/adapter-status.ts'

export type { AdapterState, AdapterStatistics }

export interface FlowSummary {
  /** From the sources' start until every step and result has ended. */
  elapsedMs: number
  sources: { file: string; records: number }[]
  /** `file` is null for stdout. */
  results: { from: string; file: string | null; records: number }[]
  /** Steps that read some input again, so that their output may hold duplicates. */
  repeated: string[]
}

/** All plain JSON. `node` is the id of a node in the flow's graph, and a step's node has the step's name. */
export type FlowEvent =
  | { type: 'activity'; text: string }
  | { type: 'warning'; node: string; message: string }
  /** Every adapter is ready, and the sources start. */
  | { type: 'started' }
  | { type: 'state'; node: string; state: AdapterState; reason: string | null }
  /** `timeMs` is the adapter's wall clock. */
  | { type: 'statistics'; node: string; timeMs: number; statistics: AdapterStatistics }
  /** The end of the program's stderr, whenever it has changed. It replaces the one before. */
  | { type: 'stderr'; node: string; tail: string }
  /** Records that a source has sent, or that a result has received. */
  | { type: 'progress'; node: string; records: number; done: boolean }
  | { type: 'finished'; summary: FlowSummary }
