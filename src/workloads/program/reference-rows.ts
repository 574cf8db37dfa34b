import { InputError } from '../../model/errors.ts'
import type { Program } from '../../model/program.ts'
import { formatCount } from '../../model/units.ts'
import type { Expected } from '../../model/workload.ts'
import { nameOf } from './direct-process.ts'
import { markOf, misprint, outputLines, type RowFormat, valuesOf } from './output-lines.ts'
import { Readers } from './readers.ts'
import { duesBy, type Share, type Shares } from './shares.ts'

const BATCH_ROWS = 2000

/**
 * The rows of the reference run, with the ids that the adapter will give them, in the order in which they fall due
 * where they have one. It throws if the output breaks the declared progress mode.
 */
export function referenceOf(shares: Shares, format: RowFormat): AsyncGenerator<Expected[], void> {
  const { progress } = format.program
  if (progress === 'line') return lineRows(shares, format)
  const rowsOf = progress === 'marked' ? markedRows : untiedRows
  const dues = duesBy(shares.partitions, shares.partitionOf)
  return inDueOrder(shares.list.map((share) => rowsOf(share, format, dues, shares)))
}

export async function requireLineForLine({ outputFile, records }: Share, program: Program): Promise<void> {
  let printed = 0
  for await (const lines of outputLines(outputFile, program)) printed += lines.length
  if (printed === records) return
  throw new InputError(
    `progress: line promises one output line for each input line, but run directly on ${formatCount(records)}, ` +
      `${nameOf(program)} printed ${formatCount(printed)}. Use progress: chunk if it keeps no state, or else whole.`,
  )
}

async function* lineRows(
  { list, partitions, partitionOf }: Shares,
  format: RowFormat,
): AsyncGenerator<Expected[], void> {
  await using readers = new Readers(list.map(({ outputFile }) => outputLines(outputFile, format.program)))
  const seqs = new Uint32Array(partitions)
  let rows: Expected[] = []
  for (let at = 0; at < partitionOf.length; at++) {
    const partition = partitionOf[at] as number
    const share = partition % list.length
    const line = (readers.peek(share) ?? (await readers.refill(share))) as string
    readers.advance(share)
    const seq = ++(seqs[partition] as number)
    rows.push({ partition, seq, values: valuesOf(line, format), due: at + 1, settles: seq + 1 })
    if (rows.length < BATCH_ROWS) continue
    yield rows
    rows = []
  }
  yield rows
}

/** Such a row may depend on any record, so it falls due with the last. */
async function* untiedRows(
  { outputFile, partition }: Share,
  format: RowFormat,
  _dues: readonly Uint32Array[],
  { partitionOf }: Shares,
): AsyncGenerator<Expected[], void> {
  let seq = 0
  for await (const lines of outputLines(outputFile, format.program))
    yield lines.map((line) => ({
      partition,
      seq: ++seq,
      values: valuesOf(line, format),
      due: partitionOf.length,
      settles: 1,
    }))
}

/** A row falls due with the record that its mark names. */
async function* markedRows(
  { outputFile, instance }: Share,
  format: RowFormat,
  dues: readonly Uint32Array[],
  { parallelism }: Shares,
): AsyncGenerator<Expected[], void> {
  const { program } = format
  const seqs = new Uint32Array(dues.length)
  for await (const lines of outputLines(outputFile, program)) {
    const rows = lines.flatMap((line) => {
      const { partition, offset, row } = markOf(line, program)
      const given = partition % parallelism === instance ? dues[partition] : undefined
      if (!given || offset > given.length) throw misprint(program, line, 'it was given no record with that mark')
      if (row === null) return []
      const due = given[Math.max(0, offset - 1)] ?? 1
      return { partition, seq: ++(seqs[partition] as number), values: valuesOf(row, format), due, settles: offset + 1 }
    })
    if (rows.length > 0) yield rows
  }
}

async function* inDueOrder(sources: AsyncGenerator<Expected[], void>[]): AsyncGenerator<Expected[], void> {
  await using readers = new Readers(sources)
  for (const source of sources.keys()) await readers.refill(source)
  let rows: Expected[] = []
  for (let source = 0; ;) {
    const dueOf = (index: number): number => readers.peek(index)?.due ?? Number.POSITIVE_INFINITY
    if (dueOf(source) !== rows.at(-1)?.due)
      for (const other of sources.keys()) if (dueOf(other) < dueOf(source)) source = other
    const row = readers.peek(source)
    if (!row) break
    if (rows.length === BATCH_ROWS) {
      yield rows
      rows = []
    }
    rows.push(row)
    readers.advance(source)
    if (!readers.peek(source)) await readers.refill(source)
  }
  yield rows
}
