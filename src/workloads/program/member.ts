import { InputError } from '../../model/errors.ts'
import type { Program } from '../../model/program.ts'
import type { Table } from '../../model/row.ts'
import { nowMs } from '../../model/time.ts'
import type { Expected, InputSummary, InputWriter, MemberOrder, Workload } from '../../model/workload.ts'
import { type Dealt, deal } from './deal.ts'
import { nameOf, runToFile, together } from './direct-process.ts'
import { runDirectly } from './direct-run.ts'
import type { LineSource } from './line-source.ts'
import { outputLines, type RowFormat, rowsAmong, separatorFor } from './output-lines.ts'
import { FEED_FILE, probe } from './probes.ts'
import { Readers } from './readers.ts'
import { referenceOf, requireLineForLine } from './reference-rows.ts'
import { instancesOf, type Shares, writeShares } from './shares.ts'

const OPENING_ROWS = 50
const NO_KEY = Buffer.alloc(0)

export interface Recipe {
  source: LineSource
  summary: InputSummary
  program: Program
  table: Table
  /** Between the output's columns, if the scenario gives it. */
  separator: string | undefined
  compare: boolean
  /** Whether to try the declared progress mode on a sample too. */
  probes: boolean
}

/** Runs the program directly on each share of exactly these records. What it prints is the reference. */
export async function makeMember(recipe: Recipe, order: MemberOrder): Promise<Workload> {
  const { source, summary, program, table, compare } = recipe
  const { settings, samples, directory, signal } = order
  const { progress } = program
  const records = (): AsyncIterable<Dealt> => deal(source, samples, settings.partitions)
  const shares = await writeShares(records(), { ...settings, samples, progress, directory }, signal)
  const referenceMs = await runReference(program, shares, signal)
  const opening = await openingRows(program, shares)
  if (recipe.probes) await probe(program, shares, directory, signal)
  const separator = recipe.separator ?? separatorFor(opening, program, table)
  const canaryValues = table.map(({ type }) => (type === 'text' ? 'canary' : 0))
  return {
    task: { name: 'program', table, program, canaryValues, separator, options: {} },
    summary,
    counters: [],
    canary: Buffer.from('canary'),
    program: { progress, compare, referenceMs },
    write: (_layout, writer) => writeInput(records(), shares, { program, table, separator }, writer),
    runDirectly: (direct, stop) => runDirectly({ program, shares, referenceMs }, direct, stop),
  }
}

async function runReference(program: Program, shares: Shares, signal: AbortSignal): Promise<number> {
  const beganMs = nowMs()
  await together(instancesOf(shares), signal, async ({ instance }, stop) => {
    for (const share of shares.list.filter((candidate) => candidate.instance === instance)) {
      const { inputFile: path, outputFile, bytes: inputBytes, records } = share
      // The adapter starts no program for an empty chunk.
      const script = program.progress === 'chunk' && records === 0 ? ':' : FEED_FILE
      await runToFile(program, { script, path, outputFile, inputBytes }, stop)
      if (program.progress === 'line') await requireLineForLine(share, program)
    }
  })
  return Math.round(nowMs() - beganMs)
}

async function openingRows(program: Program, { list }: Shares): Promise<readonly string[]> {
  for (const { outputFile } of list) {
    for await (const lines of outputLines(outputFile, program)) {
      const rows = rowsAmong(lines, program)
      if (rows.length > 0) return rows.slice(0, OPENING_ROWS)
    }
  }
  throw new InputError(
    `Run directly, ${nameOf(program)} printed no row, so a trial would have nothing to check or time.`,
  )
}

/** A load may end at any record that completes a row. Only `line` mode allows that, so other rows follow the last. */
async function writeInput(
  records: AsyncIterable<Dealt>,
  shares: Shares,
  format: RowFormat,
  writer: InputWriter,
): Promise<void> {
  const reference = referenceOf(shares, format)
  await using rows = new Readers([reference])
  const isLineMode = format.program.progress === 'line'
  let due = 0
  for await (const { lines, keys, partitions } of records) {
    for (const [at, partition] of partitions.entries()) {
      const key = keys ? Buffer.from(keys[at] as string, 'latin1') : NO_KEY
      writer.record({ partition, samples: 1, due: ++due }, key, Buffer.from(lines[at] as string, 'latin1'))
      if (!isLineMode) continue
      writer.row((rows.peek(0) ?? (await rows.refill(0))) as Expected)
      rows.advance(0)
    }
    await writer.drain()
  }
  for await (const batch of reference) {
    for (const row of batch) writer.row(row)
    await writer.drain()
  }
}
