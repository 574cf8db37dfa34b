import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { resolve } from 'node:path'
import { expect, onTestFinished } from 'vitest'

export const BIN = resolve('dist/cli/main.js')

/** Starts the real command, which is killed when the test ends. */
export function start(cwd, args, env = {}) {
  const child = spawn(process.execPath, [BIN, ...args], { cwd, env: { ...process.env, ...env } })
  onTestFinished(() => void child.kill('SIGKILL'))
  const output = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr']) child[name].on('data', (text) => (output[name] += text))
  return {
    child,
    ended: once(child, 'close').then(([code]) => ({ code, ...output })),
    printed: (text) => expect.poll(() => output.stderr, { timeout: 200_000, interval: 20 }).toContain(text),
  }
}

export const kappabench = (cwd, ...args) => start(cwd, args).ended
