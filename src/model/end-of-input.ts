/**
 * The key of the record that ends one producer's part of a partition. Its value is the producer's name.
 * No UTF-8 text holds the byte 0xFF, and the adapter gives a program's records no key. The last byte is the version.
 */
const END_OF_INPUT_KEY: Buffer = Buffer.from('\xffkappabench-end-of-input-1', 'latin1')

/** Goes to every partition, once all the producer's records are acknowledged. A repeat of it changes nothing. */
export function endOfInput(producer: string): { key: Buffer; value: Buffer } {
  return { key: END_OF_INPUT_KEY, value: Buffer.from(producer) }
}

export function isEndOfInput(buffer: Buffer, keyStart: number, keyLength: number): boolean {
  return (
    keyLength === END_OF_INPUT_KEY.length &&
    buffer[keyStart] === END_OF_INPUT_KEY[0] &&
    END_OF_INPUT_KEY.compare(buffer, keyStart, keyStart + keyLength) === 0
  )
}
