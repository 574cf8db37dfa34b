import { existsSync, statSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { Hono } from 'hono'
import { messageOf } from '../../model/errors.ts'
import { readRun } from '../../results/run-store.ts'
import type { Folder } from '../folder.ts'
import type { RunEntry } from '../protocol.ts'
import { Refusal } from '../refusal.ts'
import type { RouteGroup } from '../route-group.ts'

const MOST_BYTES = 100e6

export const reportRoutes: RouteGroup = ({ folder }) =>
  new Hono()
    .get('/runs', async (context) => {
      const entries = []
      // One at a time, so that only one run's trials are in memory.
      for (const file of await folder.find('**/run.json')) entries.push(await entryOf(folder, dirname(file)))
      return context.json(entries.sort((a, b) => (b.startedAt ?? '').localeCompare(a.startedAt ?? '')))
    })
    .get('/runs/:file{report\\.html|summary\\.csv}', async (context) => {
      const run = context.req.query('path') ?? ''
      const path = join(run, context.req.param('file'))
      const file = readable(folder, path)
      if (!file || !readable(folder, join(run, 'run.json'))) throw new Refusal(404, `${path} does not exist.`)
      // Never as a page of this origin, where a script in a stored report could read the token.
      return context.body(await readFile(file), 200, { 'content-type': 'text/plain; charset=utf-8' })
    })

/** The real place of a run's file, if it exists. */
function readable(folder: Folder, path: string): string | undefined {
  const file = folder.resolve(path)
  const stats = statSync(file, { throwIfNoEntry: false })
  if (stats && (!stats.isFile() || stats.size > MOST_BYTES))
    throw new Refusal(403, `${path} is not an ordinary file of up to 100 MB.`)
  return stats && file
}

async function entryOf(folder: Folder, path: string): Promise<RunEntry> {
  const hasReport = existsSync(join(folder.root, path, 'report.html'))
  const entry: RunEntry = { path, name: path, startedAt: null, problem: null, statuses: {}, hasReport }
  try {
    for (const name of ['run.json', 'trials.jsonl']) readable(folder, join(path, name))
    const { run, trials } = await readRun(join(folder.root, path))
    for (const { status } of trials) entry.statuses[status] = (entry.statuses[status] ?? 0) + 1
    return { ...entry, name: String(run.scenario.name), startedAt: new Date(run.startedAt).toISOString() }
  } catch (error) {
    return { ...entry, problem: folder.shorten(messageOf(error)) }
  }
}
