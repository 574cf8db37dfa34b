import type { DirectRun } from './direct-run.ts'
import type { Load } from './load.ts'
import type { Program, Progress } from './program.ts'
import type { Row, Table, Value } from './row.ts'
import type { Settings } from './settings.ts'

/** The settings that change a workload's records. */
export interface Layout {
  partitions: number
  samplesPerRecord: number
}

export const layoutKey = ({ partitions, samplesPerRecord }: Layout): string => `${partitions}x${samplesPerRecord}`

/**
 * A record's position is its count within its partition: the canary is 0, and the input starts at 1.
 * A load's schedule is counted in samples: the input's first sample is due at 1.
 */
export interface RecordHead {
  partition: number
  samples: number
  /** When its last sample is due. This never falls from one record to the next. */
  due: number
}

/** A row of the reference answer. */
export interface Expected extends Row {
  /** When its last sample is due. */
  due: number
  /** The partition's first position that is still needed once this row and all earlier ones are stored. */
  settles: number
}

/** Takes a workload's input, in the order in which it is to be sent. */
export interface InputWriter {
  /** Copies the bytes before it returns. A value holds no newline. */
  record(head: RecordHead, key: Uint8Array, value: Uint8Array): void
  /** A row that the last record completed. */
  row(row: Expected): void
  /** Call it after each megabyte or so: it waits for the disk, and rejects if the run was interrupted. */
  drain(): Promise<void>
}

/** A zero-padded decimal field that goes on counting when the input is looped. */
export interface Counter {
  /** From the start of each sample, in bytes. */
  offset: number
  width: number
  /** What each lap adds: the partition's records or rows in one lap, or a fixed amount. */
  step: 'records' | 'rows' | number
  /** The table's column that shows this counter, if any. */
  column?: number
}

/** What a processor needs to know of a workload. */
export interface Task {
  name: string
  table: Table
  program: Program
  /** For a user's program, which never sees the canary: the adapter answers it with a row of these values. */
  canaryValues?: readonly Value[]
  /** Between the columns of such a program's lines. With none, a row is the line. */
  separator?: string | undefined
  /** For an engine that runs its own version of the program. */
  options: Readonly<Record<string, unknown>>
}

export interface InputSummary {
  /** Such as "10 synthetic cows for 200 s (seed 1)". */
  description: string
  /** Changes whenever the records or the reference would. */
  digest: string
  keys: number
  samples: number
  /** An upper estimate of the records' size, for the check of free space. */
  bytes: number
  /** What the reader of a report should know, such as windows that were left out. */
  notes: string[]
}

/** Of a user's program. It may keep state, so its input is never looped: it is written out in full, and then ends. */
export interface ProgramFacts {
  progress: Progress
  /** False if rows are only counted. */
  compare: boolean
  /** How long the program took over the whole input when run directly. */
  referenceMs: number
}

export interface DirectOrder {
  load: Load
  /** How long the trial's program had been running when the clock started. */
  headStartMs: number
}

export interface Workload {
  task: Task
  summary: InputSummary
  counters: readonly Counter[]
  /** The byte between the samples of a record, if each sample has counters of its own. */
  sampleSeparator?: number
  /** The value of a record that gives exactly one row, the canary. */
  canary: Uint8Array
  /** Writes one lap of the input with its reference. It is repeatable. Keys go to partitions in turn. */
  write(layout: Layout, writer: InputWriter): Promise<void>
  program?: ProgramFacts
  runDirectly?(order: DirectOrder, signal: AbortSignal): Promise<DirectRun>
}

export interface MemberOrder {
  settings: Settings
  samples: number
  /** An empty folder, which must last as long as the member does. */
  directory: string
  signal: AbortSignal
}

/** A workload whose reference depends on the command, on how records are shared out, and on how many are sent. */
export interface WorkloadFamily {
  /** Of one lap. */
  summary: InputSummary
  /** Whether a member also serves any shorter load. */
  servesPrefixes: boolean
  reasonToSkip(settings: Settings): string | null
  /** Settings with the same key, and the same number of samples, have the same member. */
  keyOf(settings: Settings): string
  /** Runs the program, so it may take long. It rejects if the program does not do what the scenario declares. */
  memberFor(order: MemberOrder): Promise<Workload>
}

/** Whether a program's output says which record each row answers. */
export function timesEachRow(progress: Progress): boolean {
  return progress === 'line' || progress === 'marked'
}
