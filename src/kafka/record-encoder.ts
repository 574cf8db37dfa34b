/** The most that a record adds to its key and value: three varints, and five bytes of fixed fields. */
export const RECORD_OVERHEAD_BYTES = 20

/**
 * Writes a record as a batch holds it, and gives the position after it. An empty key is sent as no key.
 * Its place in a batch is left as two blank bytes, so that encoded records can be moved into any batch in bulk.
 */
export function encodeRecord(target: Buffer, start: number, key: Uint8Array, value: Uint8Array): number {
  const keyField = key.length === 0 ? 1 : key.length * 2
  const length = 5 + varintBytes(keyField) + key.length + varintBytes(value.length * 2) + value.length
  // The attributes, the time within the batch and the place.
  let at = target.writeInt32BE(0, writeVarint(target, start, length * 2))
  at = writeVarint(target, at, keyField)
  target.set(key, at)
  at = writeVarint(target, at + key.length, value.length * 2)
  target.set(value, at)
  // It has no headers.
  return target.writeInt8(0, at + value.length)
}

/** A run of encoded records, all with this key. */
export function encodeRecords(values: readonly Uint8Array[], key: Uint8Array = new Uint8Array()): Buffer {
  const run = Buffer.allocUnsafe(
    values.reduce((sum, { length }) => sum + RECORD_OVERHEAD_BYTES + key.length + length, 0),
  )
  return run.subarray(
    0,
    values.reduce((at, value) => encodeRecord(run, at, key, value), 0),
  )
}

// Kafka's varints are zigzag: n is written as 2n, and -1 as 1.
export function varintBytes(zigzag: number): number {
  return zigzag < 0x80 ? 1 : zigzag < 0x4000 ? 2 : zigzag < 0x20_0000 ? 3 : zigzag < 0x1000_0000 ? 4 : 5
}

export function writeVarint(buffer: Buffer, start: number, zigzag: number): number {
  let at = start
  let rest = zigzag
  for (; rest > 0x7f; rest >>>= 7) buffer[at++] = (rest & 0x7f) | 0x80
  buffer[at] = rest
  return at + 1
}
