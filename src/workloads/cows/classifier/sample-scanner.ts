import type { Signal } from '../features.ts'
import { FIELD_SEPARATOR, signalColumns } from '../sample-format.ts'
import { EXACT_DIGITS, shortDecimal } from '../short-decimal.ts'

const ZERO = '0'.charCodeAt(0)
const MINUS = '-'.charCodeAt(0)
const POINT = '.'.charCodeAt(0)

/** A 1 in each of four bytes that is a comma. ASCII leaves each top bit free to carry. */
const commasAt = (view: DataView, at: number): number =>
  (~((view.getInt32(at, true) ^ 0x2c2c2c2c) + 0x7f7f7f7f) >>> 7) & 0x01010101
const sumOfBytes = (word: number): number => Math.imul(word, 0x01010101) >>> 24

/** Reads fields straight from bytes, with no string or array for a sample. */
export class SampleScanner {
  at = 0
  /** Of the sample or the line's prefix. No field may pass it. */
  end = 0
  private bytes: Buffer = Buffer.alloc(0)
  private view: DataView = new DataView(this.bytes.buffer)
  /** The fields to pass before each signal, counting from the key. */
  private readonly skips: number[]

  constructor(signals: readonly Signal[]) {
    const columns = signals.map((signal) => signalColumns[signal])
    this.skips = columns.map((column, order) => column - (columns[order - 1] ?? -2) - 1)
  }

  load(bytes: Buffer): void {
    this.bytes = bytes
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
  }

  /** Reads digits, and steps over the `delimiter` that must follow them. */
  integer(delimiter: number = FIELD_SEPARATOR): number {
    const { bytes, at: start } = this
    let at = start
    let value = 0
    for (let digit = (bytes[at] as number) - ZERO; digit >= 0 && digit <= 9; digit = (bytes[++at] as number) - ZERO) {
      value = value * 10 + digit
    }
    if (at === start || bytes[at] !== delimiter) throw new Error('a whole number is missing')
    this.at = at + 1
    return value
  }

  /** The field that starts here, without moving on. */
  peekText(): string {
    return this.bytes.toString('latin1', this.at, this.bytes.indexOf(FIELD_SEPARATOR, this.at))
  }

  /** From the start of the key, reads each signal into `values`. */
  signals(values: Float64Array, first: number): void {
    const { skips } = this
    for (let order = 0; order < skips.length; order++) {
      this.skipFields(skips[order] as number)
      values[first + order] = this.decimal()
    }
  }

  private skipFields(count: number): void {
    const { bytes, view, end } = this
    let { at } = this
    let left = count
    // Most of a sample is skipped, so commas are counted sixteen bytes at a time, and then four.
    for (; at + 16 <= end; at += 16) {
      const flags = commasAt(view, at) + commasAt(view, at + 4) + commasAt(view, at + 8) + commasAt(view, at + 12)
      const commas = sumOfBytes(flags)
      if (commas >= left) break
      left -= commas
    }
    for (; at + 4 <= end; at += 4) {
      const commas = sumOfBytes(commasAt(view, at))
      if (commas >= left) break
      left -= commas
    }
    for (; left > 0 && at < end; at++) if (bytes[at] === FIELD_SEPARATOR) left--
    this.at = at
  }

  private decimal(): number {
    const { bytes, at: start, end } = this
    const isNegative = bytes[start] === MINUS
    let at = isNegative ? start + 1 : start
    let mantissa = 0
    let digits = 0
    let wholeDigits = -1
    for (; at < end; at++) {
      const byte = bytes[at] as number
      if (byte >= ZERO && byte <= ZERO + 9) {
        mantissa = mantissa * 10 + (byte - ZERO)
        digits++
      } else if (byte === POINT && wholeDigits < 0) wholeDigits = digits
      else break
    }
    if (bytes[at] !== FIELD_SEPARATOR || digits === 0 || digits > EXACT_DIGITS) return this.longDecimal()
    this.at = at + 1
    return shortDecimal(isNegative, mantissa, wholeDigits < 0 ? 0 : digits - wholeDigits)
  }

  private longDecimal(): number {
    const text = this.peekText()
    this.at += text.length + 1
    if (this.at > this.end) throw new Error('a sample has too few columns')
    const value = text === '' ? Number.NaN : Number(text)
    if (!Number.isFinite(value)) throw new Error(`the signal "${text}" is not a number`)
    return value
  }
}
