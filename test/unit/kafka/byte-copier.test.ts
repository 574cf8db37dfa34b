import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { ByteCopier } from '../../../src/model/byte-copier.ts'

test('a range of any size is copied exactly, and nothing beside it is touched', async () => {
  const copier = new ByteCopier()
  const bytes = fc.uint8Array({ minLength: 3, maxLength: 600, size: 'max' })
  await fc.assert(
    fc.property(bytes, fc.nat(3), fc.nat(9), (whole, start, at) => {
      const source = whole.subarray(start)
      const from = Math.min(start, source.length)
      const target = Buffer.alloc(700, 7).subarray(5)
      const wanted = Buffer.from(target)
      wanted.set(source.subarray(from), at)
      expect(copier.copy(source, from, source.length, target, at)).toBe(at + source.length - from)
      expect(target.equals(wanted)).toBe(true)
    }),
    { numRuns: 1000 },
  )
})
