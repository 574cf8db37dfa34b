import { compressionsAlgorithms, compressionsAlgorithmsByBitmask } from '@platformatic/kafka'
import type { Compression } from '../model/settings.ts'

// Java's snappy writes its own framing: this mark, two version numbers, and then blocks that each follow their length.
const JAVA_SNAPPY_MARK = Buffer.from('\x82SNAPPY\0', 'latin1')
const JAVA_SNAPPY_HEADER_BYTES = 16

export function compress(compression: Compression, records: Buffer): { bits: number; bytes: Buffer } {
  const codec = compressionsAlgorithms[compression]
  return { bits: codec.bitmask, bytes: codec.compressSync(records) }
}

export function decompress(bits: number, bytes: Buffer): Buffer {
  const codec = compressionsAlgorithmsByBitmask[bits]
  if (!codec) throw new Error(`A batch uses compression ${bits}, which is unknown.`)
  if (codec !== compressionsAlgorithms.snappy || !JAVA_SNAPPY_MARK.equals(bytes.subarray(0, JAVA_SNAPPY_MARK.length))) {
    return codec.decompressSync(bytes)
  }
  const blocks: Buffer[] = []
  for (let at = JAVA_SNAPPY_HEADER_BYTES; at < bytes.length;) {
    const end = at + 4 + bytes.readInt32BE(at)
    blocks.push(codec.decompressSync(bytes.subarray(at + 4, end)))
    at = end
  }
  return Buffer.concat(blocks)
}
