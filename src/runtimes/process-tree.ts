import { execFile } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { promisify } from 'node:util'
import type { Usage } from '../model/service.ts'

const TICKS_PER_SECOND = 100

export const secondsOf = (ticks: readonly number[]): number =>
  ticks.reduce((sum, part) => sum + part, 0) / TICKS_PER_SECOND

/** Of a process and its descendants, with the CPU time of those that have ended. Zeros if it has gone. */
export async function usageOfTree(root: number): Promise<Usage> {
  // A slim Linux image has no ps, and macOS has no /proc.
  return process.platform === 'linux' ? usageFromProc(root) : usageFromPs(root)
}

export function readProc(pid: number | string, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'latin1')
  } catch {
    return ''
  }
}

/** The fields of a process's stat file that follow its name, from its state on. */
export function statOf(pid: number | string): number[] {
  const stat = readProc(pid, 'stat')
  return stat
    .slice(stat.lastIndexOf(')') + 2)
    .split(' ')
    .map(Number)
}

// A parent is read before its children, so that one which is reaped meanwhile is never counted twice.
function usageFromProc(pid: number): Usage {
  const own = {
    cpuSeconds: secondsOf(statOf(pid).slice(11, 15)),
    memoryBytes: 1024 * Number(/VmRSS:\s+(\d+)/.exec(readProc(pid, 'status'))?.[1] ?? 0),
  }
  const children = readProc(pid, `task/${pid}/children`).match(/\d+/g) ?? []
  return children.map(Number).map(usageFromProc).reduce(sumOf, own)
}

export async function usageFromPs(root: number): Promise<Usage> {
  // S asks for the time of children that have ended too.
  const { stdout } = await promisify(execFile)('ps', ['axS', '-o', 'pid=', '-o', 'ppid=', '-o', 'rss=', '-o', 'time='])
  const all = [...stdout.matchAll(/(\d+) +(\d+) +(\d+) +([\d:.]+)/g)].map(([, pid, parent, kibibytes, time = '']) => ({
    pid: Number(pid),
    parent: Number(parent),
    memoryBytes: 1024 * Number(kibibytes),
    cpuSeconds: time.split(':').reduce((sum, part) => 60 * sum + Number(part), 0),
  }))
  const byParent = Map.groupBy(all, ({ parent }) => parent)
  const treeOf = (own: (typeof all)[number]): Usage => (byParent.get(own.pid) ?? []).map(treeOf).reduce(sumOf, own)
  return all
    .filter(({ pid }) => pid === root)
    .map(treeOf)
    .reduce(sumOf, { cpuSeconds: 0, memoryBytes: 0 })
}

function sumOf(a: Usage, b: Usage): Usage {
  return { cpuSeconds: a.cpuSeconds + b.cpuSeconds, memoryBytes: a.memoryBytes + b.memoryBytes }
}

/** Follows a service through its restarts. Each life keeps the CPU time last seen, so that the sum never falls. */
export function meterFor<Life>(
  current: () => Life | undefined,
  read: (life: Life) => Promise<Usage>,
): () => Promise<Usage> {
  const cpuSeconds = new Map<Life, number>()
  return async () => {
    const life = current()
    const usage = life && (await read(life))
    if (life && usage) cpuSeconds.set(life, Math.max(usage.cpuSeconds, cpuSeconds.get(life) ?? 0))
    return {
      cpuSeconds: [...cpuSeconds.values()].reduce((sum, part) => sum + part, 0),
      memoryBytes: usage ? usage.memoryBytes : 0,
    }
  }
}
