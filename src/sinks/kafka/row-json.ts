import { encodeRecord, RECORD_OVERHEAD_BYTES } from '../../kafka/record-encoder.ts'
import type { Row, RowId, Table } from '../../model/row.ts'

const NO_KEY = new Uint8Array()
const NEWLINE = 10
const ZERO = 48
const PARTITION_KEY = Buffer.from('{"partition":')
const SEQ_KEY = Buffer.from(',"seq":')

/** Gives a function that makes a run of Kafka records, with one JSON object for each row. */
export function rowEncoder(table: Table): (rows: readonly Row[]) => Buffer {
  const keys = table.map(({ name }) => `,${JSON.stringify(name)}:`)
  return (rows) => {
    // One conversion to bytes for all the rows costs far less than one for each. JSON holds no newline.
    let text = ''
    for (const { partition, seq, values } of rows) {
      text += `{"partition":${partition},"seq":${seq}`
      for (let column = 0; column < keys.length; column++) text += keys[column] + JSON.stringify(values[column])
      text += '}\n'
    }
    const lines = Buffer.from(text)
    const { buffer, byteOffset } = lines
    const run = Buffer.allocUnsafe(lines.length + rows.length * RECORD_OVERHEAD_BYTES)
    let at = 0
    for (let start = 0, end = 0; start < lines.length; start = end + 1) {
      end = lines.indexOf(NEWLINE, start)
      at = encodeRecord(run, at, NO_KEY, new Uint8Array(buffer, byteOffset + start, end - start))
    }
    return run.subarray(0, at)
  }
}

export function decodeRow(buffer: Buffer, start: number, end: number, table: Table): Row {
  const fields = JSON.parse(buffer.toString('utf8', start, end))
  return { partition: fields.partition, seq: fields.seq, values: table.map(({ name }) => fields[name]) }
}

/** Every writer starts an object with its id, so watching need not parse the rest. */
export function decodeRowId(buffer: Buffer, start: number): RowId {
  let at = start
  const numberAfter = (key: Buffer): number => {
    for (let index = 0; index < key.length; index++)
      if (buffer[at++] !== key[index]) throw new Error('A record in the result topic does not start with its id.')
    let value = 0
    for (let digit = (buffer[at] ?? 0) - ZERO; digit >= 0 && digit <= 9; digit = (buffer[++at] ?? 0) - ZERO)
      value = 10 * value + digit
    return value
  }
  return { partition: numberAfter(PARTITION_KEY), seq: numberAfter(SEQ_KEY) }
}
