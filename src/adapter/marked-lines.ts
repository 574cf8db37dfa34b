const TAB = 9
const ZERO = 48
const COLON = 58
const MINUS = 45

export const LONGEST_MARK_BYTES = 32

/** Writes `PARTITION:OFFSET` and a tab, and gives the position after them. */
export function writeMark(buffer: Buffer, start: number, partition: number, offset: number): number {
  let at = writeDecimal(buffer, start, partition)
  buffer[at++] = COLON
  at = writeDecimal(buffer, at, offset)
  buffer[at] = TAB
  return at + 1
}

function writeDecimal(buffer: Buffer, start: number, value: number): number {
  let end = start + 1
  for (let bound = 10; bound <= value; bound *= 10) end++
  let rest = value
  for (let at = end - 1; at >= start; at--) {
    const tens = Math.floor(rest / 10)
    buffer[at] = ZERO + (rest - tens * 10)
    rest = tens
  }
  return end
}

/** Reads the mark that starts each record of a marked program's output, with no object per record. */
export class MarkReader {
  partition = 0
  /** The last offset that the program has no more need of. */
  offset = 0
  private at = 0

  /** Gives where the bytes after the mark and its tab start, or -1 if the mark stands alone. */
  read(buffer: Buffer, start: number, end: number): number {
    this.at = start
    this.partition = this.readDecimal(buffer, end)
    const hasColon = this.at < end && buffer[this.at++] === COLON
    const isNegative = this.at < end && buffer[this.at] === MINUS
    if (isNegative) this.at++
    const size = this.readDecimal(buffer, end)
    this.offset = isNegative ? -size : size
    const isNumeric = this.partition >= 0 && (isNegative ? size === 1 : size >= 0)
    if (!hasColon || !isNumeric || (this.at < end && buffer[this.at] !== TAB))
      throw new Error('it does not start with a mark such as 0:41')
    return this.at < end ? this.at + 1 : -1
  }

  /** Gives -1 if there is no digit. */
  private readDecimal(buffer: Buffer, end: number): number {
    const start = this.at
    let value = 0
    for (; this.at < end; this.at++) {
      const digit = (buffer[this.at] as number) - ZERO
      if (digit < 0 || digit > 9) break
      value = value * 10 + digit
    }
    return this.at > start ? value : -1
  }
}
