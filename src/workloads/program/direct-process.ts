import type { ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { fstatSync } from 'node:fs'
import { open } from 'node:fs/promises'
import { launchOf } from '../../adapter/launch.ts'
import { InputError } from '../../model/errors.ts'
import type { Program } from '../../model/program.ts'
import { nowMs, sleep } from '../../model/time.ts'
import { formatBytes, formatDuration } from '../../model/units.ts'
import { describeExit, killGroup, spawnGuarded } from '../../runtimes/guarded-spawn.ts'
import { lastLines, TAIL_BYTES } from '../../runtimes/log-tail.ts'
import { usageOfTree } from '../../runtimes/process-tree.ts'

const CHECK_MS = 100
const IDLE_MS = 30_000
const LONGEST_MS = 6 * 3_600_000
const LEAST_OUTPUT_LIMIT_BYTES = 1e9
const MOST_OUTPUT_PER_INPUT = 100

export interface DirectProcess extends AsyncDisposable {
  child: ChildProcess
  /** Gives the time of its exit. It rejects, with the end of stderr, unless that was with 0. */
  ended: Promise<number>
}

export const nameOf = ({ command }: Program): string => `"${command.join(' ')}"`

/** Runs `script` in a shell, with `path` as "$0" and the program as "$@". Its stdin is this process's to write to. */
export function startDirectly(program: Program, script: string, path: string, stdout: number | 'pipe'): DirectProcess {
  const { command, env } = launchOf(program, { KAPPABENCH_ADAPTER_ID: 'direct' })
  const child = spawnGuarded(['/bin/sh', '-c', script, path, ...command], {
    cwd: program.directory,
    env,
    stdio: ['pipe', stdout, 'pipe'],
  })
  let log = ''
  child.stderr?.setEncoding('utf8').on('data', (text: string) => {
    log = (log + text).slice(-TAIL_BYTES)
  })
  // The exit code says more than a broken pipe does.
  child.stdin?.on('error', () => {})
  const exitMs = once(child, 'exit').then(nowMs)
  const ended = Promise.all([exitMs, once(child, 'close')]).then(([atMs, [code, killedBy]]) => {
    if (code === 0) return atMs
    throw new InputError(
      `Run directly, ${nameOf(program)} ${describeExit(code, killedBy)}. Its stderr:\n${lastLines(log)}`,
    )
  })
  ended.catch(() => {})
  return { child, ended, [Symbol.asyncDispose]: () => killGroup(child) }
}

export interface FileRun {
  script: string
  path: string
  outputFile: string
  inputBytes: number
  /** Called once the program has been started. */
  onStart?: (process: DirectProcess) => void
}

/** Runs a program with its stdout in a file, and gives the time of its exit. Busy is not hung. */
export async function runToFile(program: Program, run: FileRun, signal: AbortSignal): Promise<number> {
  await using output = await open(run.outputFile, 'w')
  await using process = startDirectly(program, run.script, run.path, output.fd)
  run.onStart?.(process)
  const over = new AbortController()
  const mostBytes = Math.max(LEAST_OUTPUT_LIMIT_BYTES, MOST_OUTPUT_PER_INPUT * run.inputBytes)
  const watch = async (): Promise<never> => {
    const watching = AbortSignal.any([signal, over.signal])
    const refuse = (what: string): InputError => new InputError(`Run directly, ${nameOf(program)} ${what}.`)
    const beganMs = nowMs()
    let last = { state: '', atMs: beganMs }
    for (;;) {
      await sleep(CHECK_MS, watching)
      const { size } = fstatSync(output.fd)
      if (size > mostBytes) throw refuse(`printed over ${formatBytes(mostBytes)}, the most for this input`)
      if (nowMs() - beganMs > LONGEST_MS) throw refuse(`did not end within ${formatDuration(LONGEST_MS)}`)
      if (nowMs() - last.atMs < IDLE_MS) continue
      const state = `${size} ${(await usageOfTree(process.child.pid ?? 0)).cpuSeconds}`
      if (state === last.state)
        throw refuse('stopped printing and using the CPU, and did not exit at the end of its input')
      last = { state, atMs: nowMs() }
    }
  }
  return await Promise.race([process.ended, watch()]).finally(() => over.abort())
}

/** Waits for all, and stops the others at the first failure. */
export async function together<T, R>(
  items: readonly T[],
  signal: AbortSignal,
  run: (item: T, signal: AbortSignal) => Promise<R>,
): Promise<R[]> {
  const failed = new AbortController()
  const runs = items.map((item) => run(item, AbortSignal.any([signal, failed.signal])))
  try {
    return await Promise.all(runs)
  } finally {
    failed.abort()
    await Promise.allSettled(runs)
  }
}
