import type { RecordCursor } from '../kafka/record-cursor.ts'
import { ByteCopier } from '../model/byte-copier.ts'
import type { Framing } from '../model/program.ts'
import { LENGTH_BYTES, NEWLINE } from './frame-splitter.ts'
import { LONGEST_MARK_BYTES, writeMark } from './marked-lines.ts'

const CHUNK_BYTES = 256 * 1024

export interface InputFormat {
  topic: string
  framing: Framing
  isMarked: boolean
  maxRecordBytes: number
}

export type PlacedValue = Pick<RecordCursor, 'buffer' | 'offset' | 'valueStart' | 'valueEnd'>

/** Writes records as a program reads them, many to a write. */
export class FramedInput {
  private chunk: Buffer = Buffer.alloc(0)
  /** Chunks that the program has been given in full. A new one would cost a page fault for each 4 KiB. */
  private readonly spare: Buffer[] = []
  private readonly copier = new ByteCopier()
  private readonly isLines: boolean
  private start = 0
  private at = 0
  private searched: Buffer | undefined
  private nextNewlineAt = -1

  constructor(
    private readonly format: InputFormat,
    /** Calls back once it has no more need of these bytes, or of any before them. */
    private readonly write: (bytes: Buffer, onWritten?: () => void) => void,
  ) {
    this.isLines = format.framing === 'lines'
  }

  add(partition: number, { buffer, offset, valueStart, valueEnd }: PlacedValue): void {
    const { isLines, format } = this
    const size = valueEnd - valueStart
    if (size > format.maxRecordBytes)
      this.refuse(partition, offset, `is over the limit of ${format.maxRecordBytes} bytes`)
    if (isLines && this.holdsNewline(buffer, valueStart, valueEnd))
      this.refuse(partition, offset, 'holds a newline, so it would become two. Use the framing "length"')
    const needed = LENGTH_BYTES + LONGEST_MARK_BYTES + size
    if (this.at + needed > this.chunk.length) this.nextChunk(needed)
    const { chunk } = this
    let at = isLines ? this.at : this.at + LENGTH_BYTES
    if (format.isMarked) at = writeMark(chunk, at, partition, offset)
    at = this.copier.copy(buffer, valueStart, valueEnd, chunk, at)
    if (isLines) chunk[at++] = NEWLINE
    else chunk.writeUInt32BE(at - this.at - LENGTH_BYTES, this.at)
    this.at = at
  }

  flush(): void {
    if (this.at > this.start) this.write(this.chunk.subarray(this.start, this.at))
    this.start = this.at
  }

  private nextChunk(needed: number): void {
    const { chunk, spare } = this
    if (chunk.length === CHUNK_BYTES) this.write(chunk.subarray(this.start, this.at), () => spare.push(chunk))
    else this.flush()
    this.chunk =
      needed > CHUNK_BYTES ? Buffer.allocUnsafeSlow(needed) : (spare.pop() ?? Buffer.allocUnsafeSlow(CHUNK_BYTES))
    this.start = this.at = 0
  }

  private holdsNewline(buffer: Buffer, start: number, end: number): boolean {
    // One search usually clears a whole batch.
    if (buffer !== this.searched || this.nextNewlineAt < start) {
      this.searched = buffer
      const found = buffer.indexOf(NEWLINE, start)
      this.nextNewlineAt = found < 0 ? buffer.length : found
    }
    return this.nextNewlineAt < end
  }

  private refuse(partition: number, offset: number, fault: string): never {
    throw new Error(`In ${this.format.topic}, the record at offset ${offset} of partition ${partition} ${fault}.`)
  }
}
