import type { Load } from '../model/load.ts'
import type { Counter, ProgramFacts } from '../model/workload.ts'

/** One lap of a workload's input and reference, on disk. It is JSON, for the source and the observer. */
export interface PreparedInput {
  recordFile: string
  indexFile: string
  referenceFile: string
  counters: readonly Counter[]
  sampleSeparator: number | undefined
  /** Of one lap. */
  samples: number
  records: number
  byPartition: { records: number; rows: number }[]
  program?: ProgramFacts | undefined
}

/** The nearest load to this one that the input has a reference for. */
export function fitLoad(load: Load, { program, samples }: PreparedInput): Load {
  if (!program) return load
  return program.progress === 'line' ? { ...load, samples: Math.min(load.samples, samples) } : { samples, rate: null }
}

/** The record file holds encoded Kafka records, end to end. The index file has this for each, little-endian. */
export const entry = {
  /** u32 */
  recordBytesAt: 0,
  /** u32 */
  valueBytesAt: 4,
  /** f64 */
  dueAt: 8,
  /** u16 */
  partitionAt: 16,
  /** u16 */
  samplesAt: 18,
  /** u32: the rows that this record completes. */
  rowsAt: 20,
  bytes: 24,
} as const

/** A reference file has one of these on each line, as JSON. */
export type ReferenceLine = [
  partition: number,
  seq: number,
  due: number,
  record: number,
  position: number,
  settles: number,
  ...values: (string | number)[],
]

/** What one lap adds to a counter in a partition. */
export function lapStep({ step }: Counter, input: PreparedInput, partition: number): number {
  return typeof step === 'number' ? step : (input.byPartition[partition]?.[step] ?? 0)
}
