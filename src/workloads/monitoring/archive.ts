import { readdir, readFile, stat } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { InputError } from '../../model/errors.ts'
import { type Block, decodeBlocks } from './archive-format.ts'

const SEGMENT = /^\d+-.*\.jsonl\.gz$/

/** The number orders the files, whatever the clock does. The time is for people. */
export function segmentName(number: number, time: Date): string {
  return `${String(number).padStart(6, '0')}-${time.toISOString().slice(0, 19).replaceAll(':', '')}Z.jsonl.gz`
}

export const segmentNumber = (file: string): number => Number.parseInt(basename(file), 10)

/** The files of an archive's folder, oldest first. One file stands for itself. */
export async function segmentsOf(archive: string): Promise<string[]> {
  const found = await stat(archive).catch(() => undefined)
  if (!found) throw new InputError(`The archive ${archive} does not exist.`)
  if (!found.isDirectory()) return [archive]
  const names = (await readdir(archive)).filter((name) => SEGMENT.test(name))
  return names.sort((a, b) => segmentNumber(a) - segmentNumber(b)).map((name) => join(archive, name))
}

export async function* readBlocks(files: readonly string[], note: (message: string) => void): AsyncIterable<Block> {
  for (const file of files) {
    const onTorn = (): void => note(`${basename(file)} ends in an unfinished write, which is left out.`)
    yield* decodeBlocks(await readFile(file), file, onTorn)
  }
}
