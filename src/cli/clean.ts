import { existsSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { jarsDirectory, listWorkDirectories } from '../runtimes/cache.ts'
import { removeLeftoverContainers } from '../runtimes/docker/engine.ts'
import { finishAbandoned } from '../trial/journal.ts'
import { exitCodes } from './exit-codes.ts'

export async function clean({ keepJars = false }: { keepJars?: boolean }): Promise<void> {
  // A crashed run's containers could still be writing to what is removed next.
  const containers = await removeLeftoverContainers()
  const { removed, problems } = await finishAbandoned()
  removed.push(...containers.map((name) => `the container ${name}`))
  const { live, leftOver } = await listWorkDirectories()
  const jars = !keepJars && live.length === 0 && existsSync(jarsDirectory()) ? [jarsDirectory()] : []
  for (const directory of [...leftOver, ...jars]) {
    await rm(directory, { recursive: true, force: true })
    removed.push(directory)
  }
  for (const thing of removed) console.log(`Removed ${thing}`)
  for (const problem of problems) console.error(problem)
  if (problems.length > 0) process.exitCode = exitCodes.failed
  if (live.length > 0) console.log('A run is going on, so what it made and the jars were kept.')
  else if (removed.length + problems.length === 0) console.log('Nothing to remove.')
}
