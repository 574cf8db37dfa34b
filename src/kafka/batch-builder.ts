import { ByteCopier } from '../model/byte-copier.ts'
import type { Compression } from '../model/settings.ts'
import * as layout from './batch-layout.ts'
import { compress } from './compression.ts'
import { crc32c } from './crc32c.ts'

/** What a place of two bytes can count. Every client reads a varint that is longer than it need be. */
const MOST_RECORDS = 8192

export interface ProducerIdentity {
  id: bigint
  epoch: number
}

export const NO_PRODUCER: ProducerIdentity = { id: -1n, epoch: -1 }

/** Gathers encoded records in one buffer, with no object per record. */
export class BatchBuilder {
  count = 0
  size = layout.HEADER_BYTES
  private readonly copier = new ByteCopier()

  constructor(public buffer: Buffer) {}

  /**
   * Takes encoded records from [start, end) of `source` while they fit, and gives where it stopped. It writes each
   * one's place into `source`. A first record is always taken, in a buffer of its own if it is too large.
   */
  take(source: Uint8Array, start: number, end: number): number {
    const limit = start + this.buffer.length - this.size
    let { count } = this
    let stop = start
    while (stop < end && count < MOST_RECORDS) {
      let at = stop
      let zigzag = 0
      for (let shift = 0, byte = 0x80; byte & 0x80; shift += 7) {
        byte = source[at++] as number
        zigzag |= (byte & 0x7f) << shift
      }
      const next = at + (zigzag >>> 1)
      if (next > limit && count > 0) break
      source[at + 2] = (count << 1) | 0x80
      source[at + 3] = count >>> 6
      count++
      stop = next
    }
    if (stop > limit) this.buffer = Buffer.allocUnsafe(this.size + stop - start)
    this.size = this.copier.copy(source, start, stop, this.buffer, this.size)
    this.count = count
    return stop
  }

  /** The result may share this builder's buffer. */
  finish(compression: Compression, producer: ProducerIdentity, baseSequence: number, timestampMs: number): Buffer {
    let batch = this.buffer.subarray(0, this.size)
    const { bits, bytes } = compress(compression, batch.subarray(layout.HEADER_BYTES))
    if (bits !== 0) batch = Buffer.concat([batch.subarray(0, layout.HEADER_BYTES), bytes])
    batch.writeBigInt64BE(0n, layout.BASE_OFFSET_AT)
    batch.writeInt32BE(batch.length - layout.LEADER_EPOCH_AT, layout.LENGTH_AT)
    batch.writeInt32BE(-1, layout.LEADER_EPOCH_AT)
    batch.writeInt8(layout.MAGIC, layout.MAGIC_AT)
    batch.writeInt16BE(bits, layout.ATTRIBUTES_AT)
    batch.writeInt32BE(this.count - 1, layout.LAST_OFFSET_DELTA_AT)
    batch.writeBigInt64BE(BigInt(timestampMs), layout.FIRST_TIMESTAMP_AT)
    batch.writeBigInt64BE(BigInt(timestampMs), layout.MAX_TIMESTAMP_AT)
    batch.writeBigInt64BE(producer.id, layout.PRODUCER_ID_AT)
    batch.writeInt16BE(producer.epoch, layout.PRODUCER_EPOCH_AT)
    batch.writeInt32BE(producer.id < 0 ? -1 : baseSequence, layout.BASE_SEQUENCE_AT)
    batch.writeInt32BE(this.count, layout.RECORD_COUNT_AT)
    batch.writeUInt32BE(crc32c(batch.subarray(layout.ATTRIBUTES_AT)), layout.CRC_AT)
    return batch
  }
}
