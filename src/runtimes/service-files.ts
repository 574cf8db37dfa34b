import { mkdir, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import type { Service } from '../model/service.ts'
import type { RunOptions } from './run-to-end.ts'

export async function writeServiceFiles({ directory, files = {}, logFile }: Service): Promise<void> {
  await mkdir(dirname(logFile), { recursive: true })
  await mkdir(directory, { recursive: true })
  for (const [path, content] of Object.entries(files)) {
    await mkdir(dirname(join(directory, path)), { recursive: true })
    await writeFile(join(directory, path), content)
  }
}

/** How a service's `prepare` command is run. */
export function preparing({ name, directory }: Service, signal: AbortSignal): RunOptions {
  return { name: `Preparing ${name}`, cwd: directory, timeoutMs: 120_000, signal }
}
