import { isUtf8 } from 'node:buffer'
import Papa from 'papaparse'
import type { Table, Value } from './row.ts'
import { parseNumber } from './row-line.ts'

/** A store's text is UTF-8, and decoding other bytes would change them unseen. */
export function decodeLine(buffer: Buffer, start = 0, end = buffer.length): string {
  const line = buffer.toString('utf8', start, end)
  if (line.includes('\ufffd') && !isUtf8(buffer.subarray(start, end)))
    throw new Error('it is not UTF-8, which a store needs')
  return line
}

/**
 * A line of unmarked output as a row's values. With no separator, the whole line is the table's one column.
 * A space stands for any run of blanks, as in awk. With a comma or a semicolon, fields may be quoted as in CSV.
 * An error's message completes "The program printed LINE, but …".
 */
export function valuesOfLine(line: string, table: Table, separator?: string): Value[] {
  const cells = separator === undefined ? [line] : split(line.endsWith('\r') ? line.slice(0, -1) : line, separator)
  if (cells.length !== table.length) {
    const names = table.map(({ name }) => name).join(', ')
    const fields = cells.length === 1 ? '1 field' : `${cells.length} fields`
    throw new Error(`it has ${fields}, and the columns are ${names}`)
  }
  return table.map(({ name, type }, index) => {
    const cell = cells[index] as string
    return type === 'text' ? cell : parseNumber(cell, name, type)
  })
}

function split(line: string, separator: string): string[] {
  if (separator === ' ') return line.trim().split(/[ \t]+/)
  if (!(separator === ',' || separator === ';') || !line.includes('"')) return splitAt(line, separator)
  const { data, errors } = Papa.parse<string[]>(line, { delimiter: separator, newline: '\n' })
  if (errors.length > 0 || data.length !== 1) throw new Error('its quotes do not pair up')
  return data[0] as string[]
}

/** `String.split` leaves compiled code, which costs more than a short line's cells do. */
function splitAt(line: string, separator: string): string[] {
  const cells: string[] = []
  let start = 0
  for (let end = line.indexOf(separator); end >= 0; end = line.indexOf(separator, start)) {
    cells.push(line.slice(start, end))
    start = end + separator.length
  }
  cells.push(line.slice(start))
  return cells
}
