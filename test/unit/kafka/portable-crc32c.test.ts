import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { crc32c as native } from '../../../src/kafka/crc32c.ts'
import { crc32c } from '../../../src/kafka/portable-crc32c.ts'

test('the portable checksum gives the standard check value', () => {
  expect(crc32c(Buffer.from('123456789'))).toBe(0xe3069283)
})

test('the portable checksum agrees with the native one at every length and alignment', async () => {
  await fc.assert(
    fc.property(fc.uint8Array({ maxLength: 300, size: 'max' }), fc.nat(9), (bytes, skipped) => {
      const part = Buffer.from(bytes).subarray(skipped)
      expect(crc32c(part)).toBe(native(part))
    }),
  )
})
