import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { onTestFinished } from 'vitest'

/** A folder with these files in it, which goes when the test ends, or when `onEnd` calls back. */
export function scratch(files = {}, onEnd = onTestFinished) {
  const directory = mkdtempSync(join(tmpdir(), 'kappabench-test-'))
  onEnd(() => rmSync(directory, { recursive: true, force: true }))
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true })
    writeFileSync(join(directory, name), content)
  }
  return directory
}
