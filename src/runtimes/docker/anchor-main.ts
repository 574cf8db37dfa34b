// The process of the anchor, the container whose network and process table all others share.
// It exits when its stdin ends, even by kill -9 of the harness, and the kernel then kills every process in that table.
import { execFile } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { promisify } from 'node:util'
import type { Usage } from '../../model/service.ts'
import { compilerSecondsOf } from '../compiler-time.ts'
import { serveControl } from '../control-channel.ts'
import { readProc, statOf, usageOfTree } from '../process-tree.ts'
import type { AnchorMethods } from './anchor.ts'

const roots = new Map<string, number>()

const shell = (script: string, ...args: string[]): Promise<string> =>
  promisify(execFile)('/bin/sh', ['-c', script, 'kappabench', ...args]).then(
    ({ stdout }) => stdout,
    () => '',
  )

/** A container's first process has its parent outside this table. */
function rootOf(containerId: string): number | undefined {
  const isRoot = (pid: number): boolean => statOf(pid)[1] === 0 && readProc(pid, 'cgroup').includes(containerId)
  const root = roots.get(containerId) ?? readdirSync('/proc').map(Number).find(isRoot)
  if (root !== undefined) roots.set(containerId, root)
  return root
}

serveControl<AnchorMethods>({
  async versions(): Promise<Record<string, string>> {
    const java = /version "([^"]+)"/.exec(await shell('java -version 2>&1'))?.[1]
    return { containerNode: process.versions.node, ...(java && { java }) }
  },

  async missing(programs: readonly string[]): Promise<string[]> {
    const found = await Promise.all(programs.map((program) => shell('command -v "$1"', program)))
    return programs.filter((_, index) => !found[index])
  },

  async usage(containerId: string): Promise<Usage> {
    const root = rootOf(containerId)
    return root === undefined ? { cpuSeconds: 0, memoryBytes: 0 } : usageOfTree(root)
  },

  compilerSeconds: (containerId: string): Promise<number> => compilerSecondsOf(rootOf(containerId) ?? 0),
})
