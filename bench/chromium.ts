import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { type Browser, chromium } from 'playwright-core'

/** The machine's own Chromium, for the benchmark and the tests of the web interface. */
export function launchChromium(): Promise<Browser> {
  const folders = (process.env.PATH ?? '').split(delimiter)
  const candidates = ['chromium', 'chromium-browser', 'google-chrome'].flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  )
  const executablePath = process.env.KAPPABENCH_CHROMIUM ?? candidates.find(existsSync)
  if (!executablePath) throw new Error('Chromium is not on PATH. Install it, or name it in KAPPABENCH_CHROMIUM.')
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] })
}
