import { fstatSync, readSync } from 'node:fs'

const MARK_BYTES = 512
/** A longer line is cut. */
export const READ_BYTES = 2 ** 20

/** How far one run of a log's lines has been read. It knows them by their bytes, so it finds them again in a copy. */
export interface Cursor {
  offset: number
  /** The first bytes that were read, and the last, as Latin-1. */
  head: string
  tail: string
  /** What is left of the line at `offset` is passed over. */
  isMidLine: boolean
}

export const START: Cursor = { offset: 0, head: '', tail: '', isMidLine: false }

const scratch = Buffer.allocUnsafeSlow(MARK_BYTES + READ_BYTES)

function textAt(file: number, start: number, length: number): string {
  return scratch.toString('latin1', 0, readSync(file, scratch, 0, length, start))
}

export const headOf = (file: number): string => textAt(file, 0, MARK_BYTES)

export function cursorAtEnd(file: number): Cursor {
  const offset = fstatSync(file).size
  const length = Math.min(offset, MARK_BYTES)
  const tail = textAt(file, offset - length, length)
  return { offset, head: textAt(file, 0, length), tail, isMidLine: /[^\n]$/.test(tail.slice(-1)) }
}

/** Whether the file still has what the cursor has read. */
export function holds(file: number, { offset, head, tail }: Cursor): boolean {
  return textAt(file, offset - tail.length, tail.length) === tail && textAt(file, 0, head.length) === head
}

/** A copy may be unfinished, or older than the last lines that were read from its original. */
export function isCopyOf(file: number, cursor: Cursor): boolean {
  return fstatSync(file).size < cursor.offset ? cursor.head.startsWith(headOf(file)) : holds(file, cursor)
}

/** The next whole lines, or with `isFinal` an unfinished one too. Undefined if the file has been truncated. */
export function readOn(
  file: number,
  cursor: Cursor,
  isFinal: boolean,
): { lines: string[]; cursor: Cursor } | undefined {
  const { offset, head, tail, isMidLine } = cursor
  // One read takes the old bytes with the new, so a truncation cannot come between the check and the lines.
  const read = textAt(file, offset - tail.length, tail.length + READ_BYTES)
  if (!read.startsWith(tail)) return undefined
  const fresh = read.slice(tail.length)
  // A writer that does not append leaves a hole of zeros after a truncation.
  const hole = /^\0*/.exec(fresh)?.[0] ?? ''
  const whole = fresh.slice(0, fresh.lastIndexOf('\n') + 1)
  const taken = hole || whole || (isFinal || fresh.length === READ_BYTES ? fresh : '')
  if (!taken) return { lines: [], cursor }
  const lines = hole ? [] : Buffer.from(taken, 'latin1').toString().replace(/\n$/, '').split('\n')
  return {
    lines: lines.slice(Number(isMidLine)),
    cursor: {
      offset: offset + taken.length,
      head: (head + taken.slice(0, MARK_BYTES)).slice(0, MARK_BYTES),
      tail: (tail + taken.slice(-MARK_BYTES)).slice(-MARK_BYTES),
      isMidLine: !hole && !whole,
    },
  }
}
