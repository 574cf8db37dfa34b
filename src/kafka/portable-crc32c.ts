/** Castagnoli's polynomial, with its bits reversed. */
const POLYNOMIAL = 0x82f63b78
const STRIDE = 16

/** Row k holds what a byte adds to the sum when k more bytes follow it. */
const table = new Int32Array(STRIDE * 256)
for (let byte = 0; byte < 256; byte++) {
  let sum = byte
  for (let bit = 0; bit < 8; bit++) sum = (sum >>> 1) ^ (sum & 1 ? POLYNOMIAL : 0)
  table[byte] = sum
}
for (let at = 256; at < table.length; at++) table[at] = withByte(table[at - 256] as number, 0)

function withByte(sum: number, byte: number): number {
  return (sum >>> 8) ^ (table[(sum ^ byte) & 0xff] as number)
}

/** What four bytes add, when the last of them belongs to the row that starts at `row`. */
function ofWord(word: number, row: number): number {
  return (
    (table[row + 768 + (word & 0xff)] as number) ^
    (table[row + 512 + ((word >>> 8) & 0xff)] as number) ^
    (table[row + 256 + ((word >>> 16) & 0xff)] as number) ^
    (table[row + (word >>> 24)] as number)
  )
}

/** CRC-32C in plain JavaScript, sixteen bytes a step. */
export function crc32c(bytes: Uint8Array): number {
  const { length } = bytes
  const view = new DataView(bytes.buffer, bytes.byteOffset, length)
  let sum = -1
  let at = 0
  for (; at + STRIDE <= length; at += STRIDE) {
    sum =
      ofWord(view.getInt32(at, true) ^ sum, 3072) ^
      ofWord(view.getInt32(at + 4, true), 2048) ^
      ofWord(view.getInt32(at + 8, true), 1024) ^
      ofWord(view.getInt32(at + 12, true), 0)
  }
  for (; at < length; at++) sum = withByte(sum, bytes[at] as number)
  return ~sum >>> 0
}
