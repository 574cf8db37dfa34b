import { LONGEST_MARK_BYTES, MarkReader } from '../../adapter/marked-lines.ts'
import { InputError, messageOf } from '../../model/errors.ts'
import { decodeLine, valuesOfLine } from '../../model/line-values.ts'
import { LONGEST_RECORD_BYTES, type Program } from '../../model/program.ts'
import type { Table, Value } from '../../model/row.ts'
import { formatBytes } from '../../model/units.ts'
import { nameOf } from './direct-process.ts'
import { fileLines, LongLine } from './file-lines.ts'
import { SEPARATORS } from './key-reader.ts'
import { utf8Of } from './line-source.ts'

const marks = new MarkReader()
const NOT_ASCII = /[\x80-\xff]/
const SHOWN_CHARACTERS = 200

export interface Mark {
  partition: number
  offset: number
  /** Null if the mark comes with no row. */
  row: string | null
}

export function markOf(line: string, program: Program): Mark {
  const start = Buffer.from(line.slice(0, LONGEST_MARK_BYTES), 'latin1')
  try {
    const rowAt = marks.read(start, 0, start.length)
    return { partition: marks.partition, offset: marks.offset, row: rowAt < 0 ? null : line.slice(rowAt) }
  } catch (error) {
    throw misprint(program, line, `${messageOf(error)}, as progress: marked requires`)
  }
}

/** The lines that are rows, without their marks. */
export function rowsAmong(lines: readonly string[], program: Program): readonly string[] {
  return program.progress === 'marked' ? lines.flatMap((line) => markOf(line, program).row ?? []) : lines
}

export function misprint(program: Program, line: string, fault: string): InputError {
  const shown = JSON.stringify(utf8Of(line.slice(0, SHOWN_CHARACTERS)))
  return new InputError(`Run directly, ${nameOf(program)} printed ${shown}, but ${fault}.`)
}

export async function* outputLines(file: string, program: Program): AsyncGenerator<string[], void> {
  try {
    yield* fileLines(file, LONGEST_RECORD_BYTES)
  } catch (error) {
    if (!(error instanceof LongLine)) throw error
    throw new InputError(
      `Run directly, ${nameOf(program)} printed a line of over ${formatBytes(LONGEST_RECORD_BYTES)}.`,
    )
  }
}

export interface RowFormat {
  program: Program
  table: Table
  separator?: string | undefined
}

/** Reads a line as the adapter will. */
export function valuesOf(line: string, { program, table, separator }: RowFormat): Value[] {
  try {
    return valuesOfLine(NOT_ASCII.test(line) ? decodeLine(Buffer.from(line, 'latin1')) : line, table, separator)
  } catch (error) {
    throw misprint(program, line, messageOf(error))
  }
}

/** The one that fits most of these lines to the table. Failing all, one that they hold, for the message's sake. */
export function separatorFor(lines: readonly string[], program: Program, table: Table): string | undefined {
  if (table.length === 1) return undefined
  const fits = (line: string, separator: string): boolean => {
    try {
      return valuesOf(line, { program, table, separator }).length > 0
    } catch {
      return false
    }
  }
  const scores = SEPARATORS.map(
    (separator) => lines.filter((line) => fits(line, separator)).length + (lines[0]?.includes(separator) ? 0.5 : 0),
  )
  return SEPARATORS[scores.indexOf(Math.max(...scores))]
}
