import { readdirSync, readFileSync, readlinkSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { openResultFile } from '../../../src/flow/result-file.ts'
import { scratch } from '../../support/scratch.ts'

test('a result that is not kept leaves the earlier one, and nothing else', async () => {
  const folder = scratch({ 'out.txt': 'earlier' })
  {
    await using file = await openResultFile(join(folder, 'out.txt'))
    await file.write(Buffer.from('half'))
  }
  expect(readdirSync(folder)).toEqual(['out.txt'])
  expect(readFileSync(join(folder, 'out.txt'), 'utf8')).toBe('earlier')
})

test('a result that is kept replaces the file that a link leads to', async () => {
  const folder = scratch({ 'out.txt': 'earlier' })
  symlinkSync('out.txt', join(folder, 'link'))
  await using file = await openResultFile(join(folder, 'link'))
  for (const piece of ['one ', 'two']) await file.write(Buffer.from(piece))
  await file.keep()
  expect(readFileSync(join(folder, 'out.txt'), 'utf8')).toBe('one two')
  expect(readlinkSync(join(folder, 'link'))).toBe('out.txt')
})

test('a result in a missing folder is refused with the cause', async () => {
  await expect(openResultFile(join(scratch(), 'no/out.txt'))).rejects.toThrow('its folder does not exist')
})
