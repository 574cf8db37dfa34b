import { closeSync, openSync, readSync } from 'node:fs'
import { entry, lapStep, type PreparedInput } from './prepared-input.ts'

const CHUNK_BYTES = 2 ** 18
const CHUNK_RECORDS = 2048
const ZERO = 48

/** Walks a record file, with no object per record. At its end it starts again, and the counters go on counting. */
export class RecordReader implements Disposable {
  /** After `next` gives true, the encoded record is at [start, end) of `buffer`. */
  buffer = Buffer.allocUnsafeSlow(CHUNK_BYTES)
  start = 0
  end = 0
  partition = 0
  samples = 0
  rows = 0
  due = 0

  private readonly index = new DataView(new ArrayBuffer(CHUNK_RECORDS * entry.bytes))
  private readonly recordFile: number
  private readonly indexFile: number
  private entryAt = 0
  private entriesEnd = 0
  /** Of this lap, up to the end of the buffer. */
  private recordsRead = 0
  private bytesRead = 0
  private lap = 0
  /** By partition and counter, what to add in this lap. */
  private additions: number[][] = []

  constructor(private readonly input: PreparedInput) {
    this.recordFile = openSync(input.recordFile, 'r')
    this.indexFile = openSync(input.indexFile, 'r')
  }

  /** False means that `refill` must be called first. */
  next(): boolean {
    const { index, entryAt: at } = this
    if (at === this.entriesEnd) return false
    this.entryAt += entry.bytes
    this.start = this.end
    this.end += index.getUint32(at + entry.recordBytesAt, true)
    this.partition = index.getUint16(at + entry.partitionAt, true)
    this.samples = index.getUint16(at + entry.samplesAt, true)
    this.rows = index.getUint32(at + entry.rowsAt, true)
    this.due = index.getFloat64(at + entry.dueAt, true) + this.lap * this.input.samples
    // One byte follows a record's value.
    if (this.lap > 0) this.advanceCounters(this.end - 1 - index.getUint32(at + entry.valueBytesAt, true))
    return true
  }

  /** It blocks, since handing so short a read to another thread takes longer than the read. */
  refill(): void {
    const { input, index } = this
    if (this.recordsRead === input.records) {
      this.recordsRead = this.bytesRead = 0
      this.lap++
      this.additions = input.byPartition.map((_, partition) =>
        input.counters.map((counter) => this.lap * lapStep(counter, input, partition)),
      )
    }
    const indexBytes = readSync(this.indexFile, index, 0, index.byteLength, this.recordsRead * entry.bytes)
    let bytes = 0
    let at = 0
    for (; at < indexBytes && bytes < CHUNK_BYTES; at += entry.bytes)
      bytes += index.getUint32(at + entry.recordBytesAt, true)
    if (bytes > this.buffer.length) this.buffer = Buffer.allocUnsafeSlow(2 * bytes)
    if (bytes === 0 || readSync(this.recordFile, this.buffer, 0, bytes, this.bytesRead) < bytes) {
      throw new Error(`${input.recordFile} was cut short.`)
    }
    this.recordsRead += at / entry.bytes
    this.bytesRead += bytes
    this.entriesEnd = at
    this.entryAt = this.end = 0
  }

  [Symbol.dispose](): void {
    closeSync(this.recordFile)
    closeSync(this.indexFile)
  }

  private advanceCounters(valueStart: number): void {
    const { buffer } = this
    const { counters, sampleSeparator } = this.input
    const additions = this.additions[this.partition] as number[]
    let sampleStart = valueStart
    for (let samplesLeft = this.samples; ;) {
      let index = 0
      for (const { offset, width } of counters)
        addDecimal(buffer, sampleStart + offset, width, additions[index++] as number)
      if (--samplesLeft === 0 || sampleSeparator === undefined) return
      sampleStart = buffer.indexOf(sampleSeparator, sampleStart) + 1
    }
  }
}

function addDecimal(buffer: Buffer, start: number, width: number, addition: number): void {
  let carry = addition
  for (let at = start + width - 1; carry > 0; at--) {
    if (at < start) throw new Error(`The input was looped so often that a counter outgrew its ${width} digits.`)
    const sum = (buffer[at] as number) - ZERO + carry
    carry = Math.floor(sum / 10)
    buffer[at] = ZERO + sum - carry * 10
  }
}
