/**
 * `starting`, `ready`, `restarting` and the last three are published by the adapter itself. `finished` means that its
 * input has ended and all of its output is stored; `stopped`, that it was told to stop before that.
 */
export const adapterStates = ['starting', 'ready', 'restarting', 'finished', 'stopped', 'failed'] as const
export type AdapterState = (typeof adapterStates)[number]

/** One second or so of an adapter's work. Counts are totals since its process started. What was not measured is null. */
export interface AdapterStatistics {
  recordsIn: number
  recordsOut: number
  bytesIn: number
  bytesOut: number
  recordsInPerSecond: number
  recordsOutPerSecond: number
  /** From giving a record to the program until its output is stored. */
  latencyMs: { p50: number; p99: number; max: number } | null
  /** The mean time that an output took to acknowledge a write. */
  transferMs: number | null
  /** Records in the input topics that the program has not been given. */
  lag: number | null
}

export interface FlowSummary {
  /** From the sources' start until the last result was written. */
  elapsedMs: number
  sources: { file: string; records: number }[]
  /** `file` is null for stdout. */
  results: { from: string; file: string | null; records: number }[]
  /** Steps that read some input twice, so that their output may hold duplicates. */
  repeated: string[]
}

/** All plain JSON. `node` is the id of a node in the flow's graph, and a step's node has the step's name. */
export type FlowEvent =
  | { type: 'activity'; text: string }
  /** Every adapter is ready, and the sources start. */
  | { type: 'started' }
  | { type: 'state'; node: string; state: AdapterState; reason: string | null }
  | { type: 'statistics'; node: string; timeMs: number; statistics: AdapterStatistics }
  /** The end of the program's stderr, whenever it has changed. It replaces the one before. */
  | { type: 'stderr'; node: string; tail: string }
  /** Records that a source has sent, or that a result has received. */
  | { type: 'progress'; node: string; records: number; done: boolean }
  | { type: 'finished'; summary: FlowSummary }
