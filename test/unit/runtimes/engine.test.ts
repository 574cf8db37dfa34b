import { spawnSync } from 'node:child_process'
import { expect, test } from 'vitest'

test('looking for a Docker engine leaves Ctrl-C to its handler', () => {
  const script = `import { findEngine } from './dist/runtimes/docker/engine.js'
    process.once('SIGINT', () => setTimeout(() => process.exit(130), 100))
    await findEngine()
    process.kill(process.pid, 'SIGINT')
    setTimeout(() => {}, 10_000)`
  expect(spawnSync(process.execPath, ['--input-type=module', '-e', script])).toMatchObject({
    status: 130,
    signal: null,
  })
})
