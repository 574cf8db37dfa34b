import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { resolve } from 'node:path'
import { expect, onTestFinished } from 'vitest'

export const BIN = resolve('dist/cli/main.js')

/** It is killed when the test ends. */
export function startProgram([file, ...args], options = {}) {
  const child = spawn(file, args, options)
  onTestFinished(() => void child.kill('SIGKILL'))
  const output = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr']) child[name].on('data', (text) => (output[name] += text))
  return {
    child,
    output,
    ended: once(child, 'close').then(([code]) => ({ code, ...output })),
    printed: (text) => expect.poll(() => output.stderr, { timeout: 200_000, interval: 20 }).toContain(text),
  }
}

/** Starts the real command. */
export const start = (cwd, args, env = {}) =>
  startProgram([process.execPath, BIN, ...args], { cwd, env: { ...process.env, ...env } })

export const kappabench = (cwd, ...args) => start(cwd, args).ended
