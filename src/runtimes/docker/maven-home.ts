import { existsSync } from 'node:fs'
import { mkdir, readFile, realpath } from 'node:fs/promises'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { type Mount, mount } from './mounts.ts'

/** What Maven needs in a container to follow the user's own settings, and to share their repository. */
export async function mavenHome(): Promise<{ args: string[]; mounts: Mount[]; variables: string[] }> {
  const home = join(homedir(), '.m2')
  const settings = join(home, 'settings.xml')
  await mkdir(home, { recursive: true })
  // The settings may name a repository that the container cannot see.
  const args = [`-Dmaven.repo.local=${join(home, 'repository')}`]
  if (!existsSync(settings)) return { args, mounts: [mount(home, 'write')], variables: [] }
  // It may be a link to a file elsewhere.
  const file = await realpath(settings)
  return {
    args: [...args, '-s', file],
    mounts: [mount(home, 'write'), mount(file, 'read')],
    variables: (await readFile(file, 'utf8')).match(/(?<=\$\{env\.)\w+/g) ?? [],
  }
}
