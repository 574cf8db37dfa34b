import Papa from 'papaparse'
import { InputError } from '../../model/errors.ts'
import { matchSpelling, suggest } from '../../model/spelling.ts'
import type { LinesKeys } from './keys.ts'
import { utf8Of } from './line-source.ts'

// A comma comes late, since a file with semicolons often has decimal commas. A space stands for any run of blanks.
export const SEPARATORS = ['\t', ';', '|', ',', ' ']
const OUTER_SPACES = /^ +|(?<! ) +$/g
const MOST_KEY_BYTES = 10_000

type KeyPart = string | number
type KeyOf = (line: string) => string

export interface KeyReader {
  /** The header, and any title above it. */
  headerLines: number
  /** Throws if the line has no such key. */
  keyOf: KeyOf | null
}

/** Works out from a file's opening lines whether it is JSON or columns, and where its header and its key are. */
export function findKeyReader(file: string, opening: readonly string[], keys: LinesKeys): KeyReader {
  const parts = [keys.key ?? []].flat()
  const filled = opening.filter((line) => line !== '')
  const names = parts.filter((part) => typeof part === 'string')
  const isJson = 2 * filled.filter((line) => /^\s*\{/.test(line)).length > filled.length
  const headerLines = keys.header ? opening.findIndex((line) => line !== '') + 1 : 0
  if (parts.length === 0 || filled.length === 0) return { headerLines, keyOf: null }
  if (isJson) return { headerLines, keyOf: bounded(jsonKey(parts)) }
  const separator = keys.separator ?? separatorOf(filled)
  if (names.length === 0) return { headerLines, keyOf: bounded(columnKey(parts as number[], separator)) }

  if (keys.header === false) throw new InputError(`${file} has no header, so give input.key as a column's number.`)
  const rows = opening.map((line) => cellsOf(utf8Of(line), separator).map((cell) => cell.trim()))
  const headerAt = rows.findIndex((cells) => names.every((name) => matchSpelling(name, cells)))
  const header = rows[headerAt]
  if (!header) {
    const widest = rows.reduce((a, b) => (b.length > a.length ? b : a))
    const name = names.find((candidate) => !matchSpelling(candidate, widest)) ?? ''
    throw new InputError(
      `${file} has no column named "${name}". ${suggest(name, widest)} With no header, give the column's number.`,
    )
  }
  const numberOf = (part: KeyPart): number =>
    typeof part === 'number'
      ? part
      : header.indexOf(header.includes(part) ? part : (matchSpelling(part, header) ?? '')) + 1
  return { headerLines: headerAt + 1, keyOf: bounded(columnKey(parts.map(numberOf), separator)) }
}

/** The first that most lines have outside quotes. A title may lack it. */
function separatorOf(lines: readonly string[]): string {
  const bare = lines.map((line) => line.replace(/"[^"]*"/g, ''))
  const share = (separator: string): number => bare.filter((line) => line.includes(separator)).length / bare.length
  const most = Math.max(...SEPARATORS.map(share))
  return SEPARATORS.find((separator) => share(separator) >= Math.min(0.7, most)) as string
}

function cellsOf(line: string, separator: string): string[] {
  if (separator === ' ') return line.split(/[ \t]+/).filter((cell) => cell !== '')
  if (!line.includes('"')) return line.split(separator)
  return Papa.parse<string[]>(line, { delimiter: separator, newline: '\n' }).data[0] ?? []
}

function columnKey(columns: readonly number[], separator: string): KeyOf {
  const last = Math.max(...columns)
  return (line) => {
    const cells = cellsOf(line, separator)
    if (cells.length >= last) return columns.map((column) => cells[column - 1]?.replace(OUTER_SPACES, '')).join(',')
    throw new Error(`has no column ${last} for its key: split at ${JSON.stringify(separator)}, it has ${cells.length}.`)
  }
}

function jsonKey(parts: readonly KeyPart[]): KeyOf {
  return (line) => {
    let record: Record<string, unknown>
    try {
      record = Object(JSON.parse(utf8Of(line)))
    } catch {
      throw new Error('is not JSON, as most lines are. Each record must be on one line.')
    }
    const values = parts.map(String).map((name) => {
      const value = Object.hasOwn(record, name) ? record[name] : name.split('.').reduce(fieldOf, record)
      if (value === undefined) throw new Error(`has no field "${name}". ${suggest(name, Object.keys(record))}`)
      return typeof value === 'string' ? value : JSON.stringify(value)
    })
    return Buffer.from(values.join(',')).toString('latin1')
  }
}

function fieldOf(holder: unknown, name: string): unknown {
  const fields: Record<string, unknown> = Object(holder)
  const spelt = Object.hasOwn(fields, name) ? name : matchSpelling(name, Object.keys(fields))
  return spelt === undefined ? undefined : fields[spelt]
}

function bounded(keyOf: KeyOf): KeyOf {
  return (line) => {
    const key = keyOf(line)
    if (key.length > MOST_KEY_BYTES) throw new Error(`has a key of ${key.length} bytes. The most is ${MOST_KEY_BYTES}.`)
    return key
  }
}
