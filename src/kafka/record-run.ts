import { ByteCopier } from '../model/byte-copier.ts'
import type { Producer } from './producer.ts'
import { RECORD_OVERHEAD_BYTES, varintBytes, writeVarint } from './record-encoder.ts'

const RUN_BYTES = 128 * 1024
const NO_KEY = 1

/** Encodes ranges of bytes as `encodeRecord` would with no key, and hands them to a producer in runs. */
export class RecordRun {
  private buffer = Buffer.allocUnsafeSlow(RUN_BYTES)
  private readonly copier = new ByteCopier()
  private at = 0
  private partition = 0

  constructor(private readonly producer: Pick<Producer, 'append'>) {}

  add(partition: number, source: Buffer, start: number, end: number): void {
    const size = end - start
    if (partition !== this.partition || this.at + RECORD_OVERHEAD_BYTES + size > this.buffer.length) {
      this.handOver()
      this.partition = partition
      if (RECORD_OVERHEAD_BYTES + size > RUN_BYTES) this.buffer = Buffer.allocUnsafeSlow(RECORD_OVERHEAD_BYTES + size)
    }
    const { buffer } = this
    let at = writeVarint(buffer, this.at, (6 + varintBytes(size * 2) + size) * 2)
    // The attributes and the time within the batch. The producer fills in the two bytes of the place.
    buffer[at] = buffer[at + 1] = 0
    buffer[at + 4] = NO_KEY
    at = this.copier.copy(source, start, end, buffer, writeVarint(buffer, at + 5, size * 2))
    // It has no headers.
    buffer[at] = 0
    this.at = at + 1
  }

  handOver(): void {
    if (this.at > 0) this.producer.append(this.partition, this.buffer, 0, this.at)
    this.at = 0
  }
}
