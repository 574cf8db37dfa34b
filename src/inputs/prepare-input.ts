import { mkdir, open } from 'node:fs/promises'
import { join } from 'node:path'
import { encodeRecord, RECORD_OVERHEAD_BYTES } from '../kafka/record-encoder.ts'
import type { Expected, Layout, RecordHead, Workload } from '../model/workload.ts'
import { entry, type PreparedInput, type ReferenceLine } from './prepared-input.ts'

export interface Preparation {
  directory: string
  /** False leaves the records out, for a plan that needs only the reference. */
  withRecords: boolean
  signal: AbortSignal
  onProgress: (samples: number) => void
}

/** Writes a workload's records and reference to files, so that none of that work falls inside a trial. */
export async function prepareInput(
  workload: Workload,
  layout: Layout,
  preparation: Preparation,
): Promise<PreparedInput> {
  const { directory, withRecords, signal, onProgress } = preparation
  await mkdir(directory, { recursive: true })
  const input: PreparedInput = {
    recordFile: join(directory, 'records'),
    indexFile: join(directory, 'index'),
    referenceFile: join(directory, 'reference'),
    counters: workload.counters,
    sampleSeparator: workload.sampleSeparator,
    program: workload.program,
    samples: 0,
    records: 0,
    byPartition: Array.from({ length: layout.partitions }, () => ({ records: 0, rows: 0 })),
  }
  await using recordFile = await open(input.recordFile, 'w')
  await using indexFile = await open(input.indexFile, 'w')
  await using referenceFile = await open(input.referenceFile, 'w')
  const totalsOf = (partition: number): PreparedInput['byPartition'][number] => {
    const totals = input.byPartition[partition]
    if (!totals)
      throw new Error(`The ${workload.task.name} workload wrote to partition ${partition}, which does not exist.`)
    return totals
  }
  let records: Buffer = Buffer.allocUnsafe(4 * 2 ** 20)
  let index: Buffer = Buffer.allocUnsafe(2 ** 18)
  let recordsEnd = 0
  let indexEnd = 0
  let reference = ''
  const lastRowsAt = (): number => indexEnd - entry.bytes + entry.rowsAt

  async function writeOut(indexUpTo: number): Promise<void> {
    signal.throwIfAborted()
    await Promise.all([
      withRecords && recordFile.appendFile(records.subarray(0, recordsEnd)),
      withRecords && indexFile.appendFile(index.subarray(0, indexUpTo)),
      referenceFile.appendFile(reference),
    ])
    index.copyWithin(0, indexUpTo, indexEnd)
    indexEnd -= indexUpTo
    recordsEnd = 0
    reference = ''
    onProgress(input.samples)
  }

  await workload.write(layout, {
    record({ partition, samples, due }: RecordHead, key: Uint8Array, value: Uint8Array): void {
      records = withRoom(records, recordsEnd + RECORD_OVERHEAD_BYTES + key.length + value.length)
      index = withRoom(index, indexEnd + entry.bytes)
      const end = encodeRecord(records, recordsEnd, key, value)
      index.writeUInt32LE(end - recordsEnd, indexEnd + entry.recordBytesAt)
      index.writeUInt32LE(value.length, indexEnd + entry.valueBytesAt)
      index.writeDoubleLE(due, indexEnd + entry.dueAt)
      index.writeUInt16LE(partition, indexEnd + entry.partitionAt)
      index.writeUInt16LE(samples, indexEnd + entry.samplesAt)
      index.writeUInt32LE(0, indexEnd + entry.rowsAt)
      recordsEnd = end
      indexEnd += entry.bytes
      totalsOf(partition).records++
      input.records++
      input.samples += samples
    },
    row({ partition, seq, due, settles, values }: Expected): void {
      const totals = totalsOf(partition)
      totals.rows++
      index.writeUInt32LE(index.readUInt32LE(lastRowsAt()) + 1, lastRowsAt())
      const line: ReferenceLine = [partition, seq, due, input.records, totals.records, settles, ...values]
      reference += `${JSON.stringify(line)}\n`
    },
    // The last entry stays, since a row may still be added to it.
    drain: () => writeOut(Math.max(0, indexEnd - entry.bytes)),
  })
  if (indexEnd === 0 || index.readUInt32LE(lastRowsAt()) === 0) {
    throw new Error(`The ${workload.task.name} workload's input does not end with a row.`)
  }
  await writeOut(indexEnd)
  return input
}

function withRoom(buffer: Buffer, bytes: number): Buffer {
  return bytes <= buffer.length ? buffer : Buffer.concat([buffer], 2 * bytes)
}
