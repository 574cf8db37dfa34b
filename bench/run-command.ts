import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { packageFile } from '../dist/model/package-file.js'
import { sleep } from '../dist/model/time.js'
import type { Trial } from '../dist/model/trial.js'
import { readRun } from '../dist/results/run-store.js'
import { createWorkDirectory } from '../dist/runtimes/cache.js'

const UNSWEPT = [
  'runtime=process',
  'warmUps=auto',
  'sink=kafka',
  'commitPeriod=1s',
  'maxUncommitted=80MB',
  'input.herd.cows=10',
]

/** Runs the real command. `watch` is called again and again while it runs, and `onTrial` as each trial ends. */
export async function runCommand(
  settings: string[],
  hooks: { watch?: (pid: number) => Promise<void>; onTrial?: () => void } = {},
): Promise<Trial[]> {
  await using work = await createWorkDirectory()
  const out = join(work.path, 'run')
  const flags = [...UNSWEPT, ...settings].flatMap((setting) => ['--set', setting])
  const child = spawn(process.execPath, [packageFile('dist/cli/main.js'), 'run', ...flags, '--out', out], {
    stdio: ['ignore', 'ignore', 'pipe'],
  })
  let log = ''
  child.stderr.on('data', (text) => {
    log += text
    if (/^\[\d+\//m.test(text)) hooks.onTrial?.()
  })
  const closed = once(child, 'close')
  while (hooks.watch && child.pid && child.exitCode === null && child.signalCode === null)
    await Promise.all([hooks.watch(child.pid), sleep(250)])
  const [code] = await closed
  const trials = code === 0 ? (await readRun(out)).trials : []
  if (trials.length === 0 || trials.some(({ status }) => status !== 'ok'))
    throw new Error(`The run went wrong:\n${log}`)
  return trials
}
