import { gunzipSync, gzipSync } from 'node:zlib'
import { InputError } from '../../model/errors.ts'

// A file is a run of gzip members, so zcat reads it. Each member's extra field, "KB", holds the format, the member's
// length and where its events end in Kafka. The length lets a reader tell a torn last write from damage further in.

const FORMAT = 1
const MAGIC = Buffer.from('1f8b08040000000000ff13004b420f00', 'hex')
const FORMAT_AT = MAGIC.length
const LENGTH_AT = FORMAT_AT + 1
const STREAM_AT = LENGTH_AT + 4
const OFFSET_AT = STREAM_AT + 4
const HEADER_BYTES = OFFSET_AT + 6
const PLAIN_HEADER_BYTES = 10
const MOST_BLOCK_BYTES = 256 * 2 ** 20

export interface Block {
  /** Whole lines. */
  lines: Buffer
  /** Stands for the topic's name and id. */
  stream: number
  /** The offset after the block's last event. */
  nextOffset: number
}

export function encodeBlock({ lines, stream, nextOffset }: Block): Buffer {
  const block = Buffer.concat([Buffer.alloc(HEADER_BYTES), gzipSync(lines).subarray(PLAIN_HEADER_BYTES)])
  MAGIC.copy(block)
  block.writeUInt8(FORMAT, FORMAT_AT)
  block.writeUInt32BE(block.length, LENGTH_AT)
  block.writeUInt32BE(stream, STREAM_AT)
  block.writeUIntBE(nextOffset, OFFSET_AT, 6)
  return block
}

/** A last block that a crash cut short is left out, and told to `onTorn`. Any other fault is an `InputError`. */
export function* decodeBlocks(bytes: Buffer, file: string, onTorn: () => void): Iterable<Block> {
  for (let at = 0; at < bytes.length; at += bytes.readUInt32BE(at + LENGTH_AT)) {
    const block = blockAt(bytes.subarray(at), file)
    if (block) yield block
    else if (bytes.includes(MAGIC, at + 1)) throw new InputError(`${file} is damaged at byte ${at}.`)
    else if (at === 0 && isForeign(bytes)) throw new InputError(`${file} is not part of a kappabench archive.`)
    else return onTorn()
  }
}

/** A crash can leave zeros in place of what was written. */
function isForeign(bytes: Buffer): boolean {
  return bytes.subarray(0, MAGIC.length).some((byte, at) => byte !== 0 && byte !== MAGIC[at])
}

function blockAt(bytes: Buffer, file: string): Block | undefined {
  if (bytes.length < HEADER_BYTES || !MAGIC.equals(bytes.subarray(0, MAGIC.length))) return undefined
  const format = bytes.readUInt8(FORMAT_AT)
  if (format > FORMAT) throw new InputError(`${file} is from a later kappabench (format ${format}).`)
  const length = bytes.readUInt32BE(LENGTH_AT)
  if (length <= HEADER_BYTES || length > bytes.length) return undefined
  try {
    const lines = gunzipSync(bytes.subarray(0, length), { maxOutputLength: MOST_BLOCK_BYTES })
    return { lines, stream: bytes.readUInt32BE(STREAM_AT), nextOffset: bytes.readUIntBE(OFFSET_AT, 6) }
  } catch {
    return undefined
  }
}
