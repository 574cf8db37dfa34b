import { mkdir, readFile, rename, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { InputError } from '../model/errors.ts'
import { tryLock } from '../runtimes/pid-lock.ts'
import type { Cursor } from './log-cursor.ts'

const FORMAT = 1
const FILE = 'positions.json'

const cursor = z.object({ offset: z.int().min(0), head: z.string(), tail: z.string(), isMidLine: z.boolean() })
const schema = z.object({ format: z.literal(FORMAT), logs: z.record(z.string(), z.array(cursor)) })

/** By a log's path from the folder, so that the two can be moved together. */
export type Positions = Record<string, Cursor[]>

/** Two monitors in one folder would send every line twice. */
export async function claimFolder(folder: string): Promise<AsyncDisposable> {
  await mkdir(folder, { recursive: true, mode: 0o700 })
  const lock = await tryLock(join(folder, 'lock'))
  if (!lock) throw new InputError(`Another monitor or agent is using ${folder}. Stop it, or give another archive.`)
  return lock
}

export async function loadPositions(folder: string): Promise<Positions> {
  const file = join(folder, FILE)
  try {
    return schema.parse(JSON.parse(await readFile(file, 'utf8'))).logs
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return {}
    throw new InputError(`${file} is not a list of positions in format ${FORMAT}. Delete it to begin the logs anew.`)
  }
}

/** Only its owner may read the file, since a cursor holds bytes of its log as they were before cleaning. */
export async function savePositions(folder: string, logs: Positions): Promise<void> {
  const file = join(folder, FILE)
  await writeFile(`${file}.new`, JSON.stringify({ format: FORMAT, logs }), { flush: true, mode: 0o600 })
  await rename(`${file}.new`, file)
}
