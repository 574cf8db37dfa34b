import { spawnSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { packageFile } from '../../../src/model/package-file.ts'
import { usageFromPs, usageOfTree } from '../../../src/runtimes/process-tree.ts'

test("the adapter's host loads with no native module, as in a Linux container on a Mac", () => {
  const sinks = ['kafka', 'cassandra', 'hbase', 'druid'].map((name) => `sinks/${name}/sink`)
  const imports = [...sinks, 'processors/adapter/host'].map((file) => `await import('./dist/${file}.js')`)
  const args = ['--no-addons', '--input-type=module', '-e', imports.join('\n')]
  const { status, stderr } = spawnSync(process.execPath, args, { cwd: packageFile(''), encoding: 'utf8', input: '' })
  expect(status, stderr).toBe(0)
})

test.each([usageOfTree, usageFromPs])('%o counts the CPU time of a child that has ended', async (usageOf) => {
  const before = await usageOf(process.pid)
  spawnSync(process.execPath, ['-e', 'while (process.cpuUsage().user < 1.2e6) for (let i = 0; i < 1e6; i++);'])
  const after = await usageOf(process.pid)
  // Linux's ps gives whole seconds.
  expect(after.cpuSeconds - before.cpuSeconds).toBeGreaterThanOrEqual(1)
  expect(after.cpuSeconds - before.cpuSeconds).toBeLessThan(4)
  expect(after.memoryBytes / process.memoryUsage.rss()).toBeCloseTo(1, 0)
})
