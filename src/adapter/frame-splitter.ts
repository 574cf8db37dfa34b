import type { Framing } from '../model/program.ts'

export const NEWLINE = 10
export const LENGTH_BYTES = 4

export type OnRecord = (buffer: Buffer, start: number, end: number) => void

/** Finds the records in a program's output, which comes in pieces. It copies only a record that spans two. */
export class FrameSplitter {
  /** What has come of a record that is not yet whole. */
  heldBytes = 0
  private held: Buffer[] = []
  /** With lengths, how many bytes must be held before it is worth looking again. */
  private neededBytes = 0

  constructor(
    private readonly framing: Framing,
    private readonly maxRecordBytes: number,
    private readonly onRecord: OnRecord,
  ) {}

  push(piece: Buffer): void {
    if (this.framing === 'lines') this.pushLines(piece)
    else this.pushLengths(piece)
  }

  /** The program has ended well, so a last line needs no newline. */
  end(): void {
    if (this.heldBytes === 0) return
    if (this.framing === 'length') throw new Error("The program's output ends inside a record.")
    this.pushLines(Buffer.of(NEWLINE))
  }

  private pushLines(piece: Buffer): void {
    let start = 0
    for (let end = piece.indexOf(NEWLINE); end >= 0; end = piece.indexOf(NEWLINE, start)) {
      this.check(this.heldBytes + end - start)
      if (this.heldBytes === 0) this.onRecord(piece, start, end)
      else {
        const line = this.release(piece.subarray(0, end))
        this.onRecord(line, 0, line.length)
      }
      start = end + 1
    }
    this.hold(piece.subarray(start))
    this.check(this.heldBytes)
  }

  private pushLengths(piece: Buffer): void {
    if (this.heldBytes + piece.length < this.neededBytes) {
      this.hold(piece)
      return
    }
    const bytes = this.heldBytes > 0 ? this.release(piece) : piece
    for (let start = 0; ; start += this.neededBytes) {
      const size = start + LENGTH_BYTES <= bytes.length ? bytes.readUInt32BE(start) : 0
      this.check(size)
      this.neededBytes = LENGTH_BYTES + size
      if (start + this.neededBytes > bytes.length) {
        this.hold(bytes.subarray(start))
        return
      }
      this.onRecord(bytes, start + LENGTH_BYTES, start + this.neededBytes)
    }
  }

  private hold(bytes: Buffer): void {
    if (bytes.length > 0) this.held.push(bytes)
    this.heldBytes += bytes.length
  }

  private release(last: Buffer): Buffer {
    const bytes = Buffer.concat([...this.held, last])
    this.held = []
    this.heldBytes = 0
    return bytes
  }

  private check(size: number): void {
    if (size <= this.maxRecordBytes) return
    const what = this.framing === 'lines' ? 'line' : 'length'
    throw new Error(`The program printed a ${what} over the limit of ${this.maxRecordBytes} bytes.`)
  }
}
