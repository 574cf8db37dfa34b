import type { Row, Table, Value } from './row.ts'

const escapes: Record<string, string> = { '\t': '\\t', '\n': '\\n', '\r': '\\r', '\\': '\\\\' }
const unescapes = Object.fromEntries(Object.entries(escapes).map(([plain, escaped]) => [escaped, plain]))

/** A row as a program prints it: its seq and its values, with tabs between. */
export function formatRowLine(seq: number, values: readonly Value[]): string {
  const cells = values.map((value) =>
    typeof value === 'string' ? value.replace(/[\t\n\r\\]/g, (plain) => escapes[plain] ?? plain) : value,
  )
  return `${seq}\t${cells.join('\t')}`
}

export function parseRowLine(line: string, partition: number, table: Table): Row {
  const [seq = '', ...cells] = line.split('\t')
  if (cells.length !== table.length) {
    const names = table.map(({ name }) => name).join(', ')
    throw new Error(`a row has ${cells.length + 1} fields where ${table.length + 1} belong (seq, ${names})`)
  }
  const values = table.map(({ name, type }, index) => {
    const cell = cells[index] as string
    if (type === 'text') return cell.replace(/\\[tnr\\]/g, (escaped) => unescapes[escaped] ?? escaped)
    return parseNumber(cell, name, type)
  })
  return { partition, seq: parseNumber(seq, 'seq', 'integer'), values }
}

export function parseNumber(cell: string, column: string, type: 'integer' | 'double'): number {
  const value = Number(cell)
  const isBlank = value === 0 && cell.trim() === ''
  if (!isBlank && (type === 'integer' ? Number.isSafeInteger(value) : Number.isFinite(value))) return value
  throw new Error(`a row's ${column} is "${cell}", which is not ${type === 'integer' ? 'an integer' : 'a number'}`)
}
