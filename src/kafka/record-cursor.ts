import { isEndOfInput } from '../model/end-of-input.ts'
import * as layout from './batch-layout.ts'
import { decompress } from './compression.ts'
import { crc32c } from './crc32c.ts'

export interface AbortedTransaction {
  producerId: bigint
  firstOffset: number
}

const ABORT_MARKER = 0

/**
 * Walks the records of one partition's fetch, with no object per record. A fetch starts at the batch that holds the
 * wanted offset and may be cut off inside its last batch, so both ends are trimmed.
 */
export class RecordCursor {
  /** After `next` gives true, the record's value is at [valueStart, valueEnd) of `buffer`. A null value is empty. */
  buffer: Buffer
  offset = -1
  valueStart = 0
  valueEnd = 0
  /** Where the next fetch starts. */
  readonly endOffset: number

  /** Of its whole batches, as they were fetched. */
  readonly wholeBytes: number

  private readonly aborting = new Set<bigint>()
  private readonly toAbort: AbortedTransaction[]
  private nextBatchAt = 0
  private baseOffset = 0
  private recordsLeft = 0
  private at = 0
  private keyStart = 0
  private keyLength = 0

  constructor(
    private readonly batches: Buffer,
    readonly startOffset: number,
    aborted: readonly AbortedTransaction[] = [],
  ) {
    this.buffer = batches
    this.toAbort = aborted.toSorted((a, b) => b.firstOffset - a.firstOffset)
    let endOffset = startOffset
    let at = 0
    while (at + layout.HEADER_BYTES <= batches.length && batchEnd(batches, at) <= batches.length) {
      endOffset = Math.max(
        endOffset,
        baseOffsetOf(batches, at) + batches.readInt32BE(at + layout.LAST_OFFSET_DELTA_AT) + 1,
      )
      at = batchEnd(batches, at)
    }
    this.wholeBytes = at
    this.endOffset = endOffset
  }

  next(): boolean {
    do {
      while (this.recordsLeft === 0) if (!this.openBatch()) return false
      this.readRecord()
    } while (this.offset < this.startOffset)
    return true
  }

  get isEndOfInput(): boolean {
    return isEndOfInput(this.buffer, this.keyStart, this.keyLength)
  }

  private readRecord(): void {
    const length = this.readVarint()
    const end = this.at + length
    this.at++
    this.readVarint()
    this.offset = this.baseOffset + this.readVarint()
    this.keyLength = this.readVarint()
    this.keyStart = this.at
    this.at += Math.max(0, this.keyLength)
    const valueLength = this.readVarint()
    this.valueStart = this.at
    this.valueEnd = this.at + Math.max(0, valueLength)
    this.at = end
    this.recordsLeft--
  }

  /** Exact up to 32 bits. A longer one, which only a timestamp can be, is passed over rightly. */
  private readVarint(): number {
    let zigzag = 0
    let byte: number
    let shift = 0
    do {
      byte = this.buffer[this.at++] as number
      zigzag |= (byte & 0x7f) << shift
      shift += 7
    } while (byte & 0x80)
    return (zigzag >>> 1) ^ -(zigzag & 1)
  }

  private openBatch(): boolean {
    if (this.nextBatchAt >= this.wholeBytes) return false
    const batch = this.batches.subarray(this.nextBatchAt, batchEnd(this.batches, this.nextBatchAt))
    this.nextBatchAt += batch.length
    this.baseOffset = baseOffsetOf(batch, 0)
    if (batch[layout.MAGIC_AT] !== layout.MAGIC) {
      throw new Error(`The batch at offset ${this.baseOffset} has a format from before Kafka 0.11.`)
    }
    if (crc32c(batch.subarray(layout.ATTRIBUTES_AT)) !== batch.readUInt32BE(layout.CRC_AT)) {
      throw new Error(`The batch at offset ${this.baseOffset} fails its checksum.`)
    }
    const attributes = batch.readInt16BE(layout.ATTRIBUTES_AT)
    this.buffer = decompress(attributes & layout.COMPRESSION_BITS, batch.subarray(layout.HEADER_BYTES))
    this.at = 0
    this.recordsLeft = batch.readInt32BE(layout.RECORD_COUNT_AT)
    if (attributes & (layout.TRANSACTIONAL_BIT | layout.CONTROL_BIT)) this.dropIfNotCommitted(batch, attributes)
    return true
  }

  private dropIfNotCommitted(batch: Buffer, attributes: number): void {
    const lastOffset = this.baseOffset + batch.readInt32BE(layout.LAST_OFFSET_DELTA_AT)
    while ((this.toAbort.at(-1)?.firstOffset ?? Number.POSITIVE_INFINITY) <= lastOffset) {
      this.aborting.add((this.toAbort.pop() as AbortedTransaction).producerId)
    }
    const producerId = batch.readBigInt64BE(layout.PRODUCER_ID_AT)
    if (attributes & layout.CONTROL_BIT) {
      // A marker's key is a version and then its type.
      if (this.recordsLeft > 0) {
        this.readRecord()
        if (this.buffer.readInt16BE(this.keyStart + 2) === ABORT_MARKER) this.aborting.delete(producerId)
      }
      this.recordsLeft = 0
    } else if (this.aborting.has(producerId)) this.recordsLeft = 0
  }
}

function baseOffsetOf(batches: Buffer, at: number): number {
  return Number(batches.readBigInt64BE(at + layout.BASE_OFFSET_AT))
}

function batchEnd(batches: Buffer, at: number): number {
  return at + layout.LEADER_EPOCH_AT + batches.readUInt32BE(at + layout.LENGTH_AT)
}
