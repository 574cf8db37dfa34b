import type { AdapterEvent } from '../model/adapter-status.ts'
import type { Endpoint } from '../model/endpoint.ts'
import { type MechanismTuning, mechanismTuningOf } from '../model/mechanism-settings.ts'
import { type Framing, LONGEST_RECORD_BYTES, type Program } from '../model/program.ts'
import type { Value } from '../model/row.ts'
import { type Place, ROWS_PER_WRITE, type Writer } from '../model/sink.ts'

interface Stream {
  /** Of a pipe or a file: letters, digits, dots, dashes and underscores. The command says `{{NAME}}` for its path. */
  name?: string | undefined
  /** The program's by default. */
  framing?: Framing | undefined
}

export interface AdapterInput extends Stream {
  via: 'stdin' | 'pipe' | 'file'
  topic: string
  /** A partition ends once this many differently named producers have ended it. 1 by default. */
  producers?: number | undefined
  /**
   * With `present`, it ends where the topic ended when the adapter started, whatever end records it holds. The adapter
   * then writes no end record either, so that a later run can go on from there.
   */
  until?: 'present' | undefined
}

export interface AdapterOutput extends Stream {
  via: 'stdout' | 'pipe' | 'file'
  /** Takes each record's bytes unchanged. */
  topic?: string | undefined
  /** Each takes every record as a row. They share one table. */
  places?: readonly Place[] | undefined
  /** Between a row's columns. See `valuesOfLine`. */
  separator?: string | undefined
  /** For `marked`: the program numbers its rows itself, and prints them as `formatRowLine` does. */
  printsSeq?: boolean | undefined
}

export interface Tuning extends MechanismTuning {
  /** Copies of the program. Partitions go to them in turn. */
  instances: number
  commitPeriodMs: number
  /** Records for each partition. It does not apply to `whole`. */
  maxUncommitted: number
  /** For each partition in one fetch. */
  fetchBytes: number
  /** The most in one write to a store. Reflow keeps to the default. */
  rowsPerWrite: number
  /** A longer record is refused, in or out. */
  maxRecordBytes: number
  /** How often in a row, with no commit between, a crashed program is started again. */
  restarts: number
  /** The wait before a first restart. It doubles each time, up to 30 s. */
  restartDelayMs: number
}

export const defaultTuning: Tuning = {
  instances: 1,
  commitPeriodMs: 1000,
  maxUncommitted: 10_000_000,
  fetchBytes: 2 ** 20,
  rowsPerWrite: ROWS_PER_WRITE,
  maxRecordBytes: LONGEST_RECORD_BYTES,
  restarts: 5,
  restartDelayMs: 500,
  ...mechanismTuningOf({}),
}

export interface AdapterOptions extends Partial<Tuning> {
  /** The program's KAPPABENCH_ADAPTER_ID. */
  id: string
  broker: Endpoint
  /** The consumer group, and the producer's name in end records. Adapters that share it share the work. */
  group: string
  /** Kafka's group.instance.id, unique in the group. A killed adapter's successor with the same one starts at once. */
  member?: string | undefined
  program: Program
  env?: Readonly<Record<string, string>> | undefined
  inputs: readonly AdapterInput[]
  outputs: readonly AdapterOutput[]
  /** Needed if an output has places. The caller supplies it, so that only the stores in use are loaded or bundled. */
  openWriter?: ((place: Place) => Promise<Writer>) | undefined
  /** Lets a `whole` program that reads several partitions write to a store, though a replay may renumber its rows. */
  mayRenumber?: boolean | undefined
  /** The adapter itself answers offset 0 of each partition, with a row of these values and seq 0. */
  canary?: readonly Value[] | undefined
  /** Takes the program's stderr as it comes. */
  onStderr?: ((piece: Buffer) => void) | undefined
  onEvent?: ((event: AdapterEvent) => void) | undefined
}

export type TunedOptions = AdapterOptions & Tuning

export function tuned(options: AdapterOptions): TunedOptions {
  const given = Object.entries(options).filter(([, value]) => value !== undefined)
  return { ...defaultTuning, ...(Object.fromEntries(given) as unknown as AdapterOptions) }
}
