import type { Latency } from './trial.ts'

/**
 * `ready`: it has joined its group and has read no record yet. `finished`: its input has ended, and it has passed that
 * on. `stopped`: it was told to end.
 */
export type AdapterState = 'starting' | 'ready' | 'running' | 'restarting' | 'finished' | 'stopped' | 'failed'

/** Counts are since the adapter started, replays included. Rates and times cover the latest second or more. */
export interface AdapterStatistics {
  state: AdapterState
  /** Given to the program. Bytes are those of the values, without framing. */
  recordsIn: number
  bytesIn: number
  /** Printed by the program. */
  recordsOut: number
  bytesOut: number
  recordsInPerSecond: number
  recordsOutPerSecond: number
  /** From giving a record to the program until reading the output that settles it. Always null for `whole`. */
  latencyMs: Latency | null
  /** From reading the program's output until every topic and store has acknowledged it. */
  transferMs: Latency | null
  /** Offsets in this adapter's partitions that the program has yet to be given. Null until Kafka has told. */
  lag: number | null
  restarts: number
  /** What the adapter is waiting for, if it can tell. */
  stall: string | null
  /** The end of the program's stderr. */
  stderr: string
}

export type AdapterEvent =
  /** `restarting` and `failed` come with the reason, and with the program's exit code if it has one. */
  | { kind: 'state'; state: AdapterState; reason?: string; exitCode?: number | null }
  /** Such as records that retention deleted before they were read. With `replays`, output may be repeated. */
  | { kind: 'warning'; message: string; replays?: true }
