import { setMaxListeners } from 'node:events'
import { mkdir, open, readdir, readFile, rename, rm } from 'node:fs/promises'
import { hostname } from 'node:os'
import { join } from 'node:path'
import { cacheDirectory } from '../runtimes/cache.ts'
import { isAlive } from '../runtimes/pid-lock.ts'
import { describeMade, type Failure, type Made, removeAll } from './made.ts'

const FORMAT_VERSION = 1
const REMOVAL_TIMEOUT_MS = 150_000

/** What one trial is about to make in the user's clusters. It stays on disk until all of that is gone. */
export interface Entry {
  formatVersion: number
  host: string
  pid: number
  trial: string
  things: Made[]
}

const journalDirectory = (): string => join(cacheDirectory(), 'made')
const fileOf = ({ trial }: Entry): string => join(journalDirectory(), `${trial}.json`)

export function removalDeadline(): AbortSignal {
  const signal = AbortSignal.timeout(REMOVAL_TIMEOUT_MS)
  setMaxListeners(0, signal)
  return signal
}

/** An entry is whole or absent, even after a power cut. */
async function store(entry: Entry): Promise<void> {
  await mkdir(journalDirectory(), { recursive: true })
  const draft = `${fileOf(entry)}.draft`
  {
    await using file = await open(draft, 'w', 0o600)
    await file.writeFile(JSON.stringify(entry))
    await file.sync()
  }
  await rename(draft, fileOf(entry))
}

export async function record(trial: string, things: Made[]): Promise<Entry> {
  const entry = { formatVersion: FORMAT_VERSION, host: hostname(), pid: process.pid, trial, things }
  await store(entry)
  return entry
}

/** Removes an entry's things, and keeps in it only those that are still there. */
export async function settle(entry: Entry, signal: AbortSignal): Promise<Failure[]> {
  const failures = await removeAll(entry.things, signal)
  entry.things = failures.map(({ made }) => made)
  await (failures.length > 0 ? store(entry) : rm(fileOf(entry), { force: true }))
  return failures
}

/** The entries of runs that have ended, and a note for each file that cannot be judged. */
async function readAbandoned(): Promise<{ entries: Entry[]; notes: string[] }> {
  const entries: Entry[] = []
  const notes: string[] = []
  for (const name of await readdir(journalDirectory()).catch(() => [])) {
    if (!name.endsWith('.json')) continue
    const file = join(journalDirectory(), name)
    // A live run removes its entries as it goes.
    const text = await readFile(file, 'utf8').catch(() => undefined)
    if (text === undefined) continue
    const entry = parse(text)
    if (entry?.formatVersion !== FORMAT_VERSION) notes.push(`${file} is not in a format that this version reads.`)
    else if (entry.host !== hostname()) notes.push(`${file} is of a run on ${entry.host}. Run clean there.`)
    else if (!isAlive(entry.pid)) entries.push(entry)
  }
  return { entries, notes }
}

/** Removes what runs that have ended left in the user's clusters. A live run's things are its own to remove. */
export async function finishAbandoned(): Promise<{ removed: string[]; problems: string[] }> {
  const { entries, notes: problems } = await readAbandoned()
  const removed: string[] = []
  const finish = async (entry: Entry): Promise<void> => {
    const { things } = entry
    const failures = await settle(entry, removalDeadline())
    removed.push(...things.filter((made) => !entry.things.includes(made)).map((made) => `the ${describeMade(made)}`))
    problems.push(...failures.map(({ message }) => message))
    if (failures.length > 0) problems.push(`Run clean again, or delete ${fileOf(entry)} if that cluster is gone.`)
  }
  await Promise.all(entries.map(finish))
  return { removed, problems }
}

function parse(text: string): Entry | undefined {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}
