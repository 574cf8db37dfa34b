import { existsSync } from 'node:fs'
import { mkdir, writeFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { packageFile } from '../../model/package-file.ts'
import { jarsDirectory } from '../cache.ts'
import type { Engine } from './engine.ts'

const IMAGE_NODE = '/usr/local/bin/node'

export interface Mount {
  Type: 'bind'
  Source: string
  Target: string
  ReadOnly: boolean
}

export function mount(path: string, access: 'read' | 'write', target = path): Mount {
  return { Type: 'bind', Source: resolve(path), Target: resolve(target), ReadOnly: access === 'read' }
}

/** The user that containers run as, so that their files are the harness's own to remove. */
export async function containerUser(engine: Engine): Promise<string> {
  const { SecurityOptions = [] } = await engine.container.dockerode.info()
  // In a rootless engine, the container's root is the user.
  return SecurityOptions.includes('name=rootless') ? '0:0' : `${process.getuid?.()}:${process.getgid?.()}`
}

/** What every container sees. `directory` takes the two files that stand in for the image's own. */
export async function commonMounts(directory: string, user: string): Promise<Mount[]> {
  const [passwd, node] = [join(directory, 'passwd'), join(directory, 'node')]
  // Hadoop refuses a user with no name, and Maven looks for its settings in this home.
  await writeFile(passwd, `kappabench:x:${user}::${homedir()}:/bin/sh\n`)
  // Commands name the host's Node, which may be built for another system.
  await writeFile(node, `#!/bin/sh\nexec ${IMAGE_NODE} "$@"\n`, { mode: 0o755 })
  await mkdir(jarsDirectory(), { recursive: true })
  const root = packageFile('')
  // An installed package's dependencies lie beside it.
  const modules = /^.*?\/node_modules(?=\/)/.exec(root)?.[0] ?? packageFile('node_modules')
  return [
    ...[root, modules, jarsDirectory()].filter((path) => existsSync(path)).map((path) => mount(path, 'read')),
    mount(passwd, 'read', '/etc/passwd'),
    ...(process.execPath === IMAGE_NODE ? [] : [mount(node, 'read', process.execPath)]),
  ]
}
