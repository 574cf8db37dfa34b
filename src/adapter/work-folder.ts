import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

export interface WorkFolder extends AsyncDisposable {
  path: string
}

/** A private folder for pipes and files. A shell removes it when its stdin closes, which even kill -9 brings about. */
export function openWorkFolder(): WorkFolder {
  const path = mkdtempSync(join(tmpdir(), 'kappabench-adapter-'))
  const janitor = spawn('/bin/sh', ['-c', 'read -r _; rm -rf "$0"', path], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  })
  const exited = once(janitor, 'exit').catch(() => {})
  return {
    path,
    async [Symbol.asyncDispose](): Promise<void> {
      janitor.stdin.destroy()
      await exited
    },
  }
}
