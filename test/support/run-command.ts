import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { onTestFinished } from 'vitest'
import { packageFile } from '../../src/model/package-file.ts'

/** Starts a command that ends with the test. `output` is its stdout and stderr together. */
export function runCommand([file, ...args], cwd, env = {}) {
  const child = spawn(file, args, { cwd, env: { ...process.env, ...env } })
  onTestFinished(() => void child.kill('SIGKILL'))
  let output = ''
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text))
  return { child, ended: once(child, 'close').then(([code]) => ({ code, output })) }
}

export const kappabench = (args, cwd, env) =>
  runCommand([process.execPath, packageFile('dist/cli/main.js'), ...args], cwd, env)
