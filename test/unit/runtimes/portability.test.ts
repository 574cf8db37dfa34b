import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { expect, onTestFinished, test } from 'vitest'
import { packageFile } from '../../../src/model/package-file.ts'
import { usageFromPs, usageOfTree } from '../../../src/runtimes/process-tree.ts'

test("the adapter's host loads with no native module, as in a Linux container on a Mac", () => {
  const sinks = ['kafka', 'cassandra', 'hbase', 'druid'].map((name) => `sinks/${name}/sink`)
  const imports = [...sinks, 'processors/adapter/host'].map((file) => `await import('./dist/${file}.js')`)
  const args = ['--no-addons', '--input-type=module', '-e', imports.join('\n')]
  const { status, stderr } = spawnSync(process.execPath, args, { cwd: packageFile(''), encoding: 'utf8', input: '' })
  expect(status, stderr).toBe(0)
})

const burn = (seconds) => `while (process.cpuUsage().user < ${seconds}e6) for (let i = 0; i < 1e6; i++);`

test('the CPU time of a child that has ended is counted', async () => {
  const before = await usageOfTree(process.pid)
  spawnSync(process.execPath, ['-e', burn(0.3)])
  expect((await usageOfTree(process.pid)).cpuSeconds - before.cpuSeconds).toBeGreaterThan(0.25)
})

test("ps, which macOS is measured with, agrees with /proc on a shell's child", async () => {
  const script = `${burn(1.1)} console.log(); process.stdin.resume()`
  const shell = spawn('sh', ['-c', '"$0" -e "$1"; exit', process.execPath, script])
  onTestFinished(() => void shell.stdin.end())
  await once(shell.stdout, 'data')
  const [fromPs, fromProc] = [await usageFromPs(shell.pid), await usageOfTree(shell.pid)]
  expect(fromPs.memoryBytes / fromProc.memoryBytes).toBeCloseTo(1, 1)
  // Linux's ps gives whole seconds.
  expect(fromPs.cpuSeconds).toBeGreaterThanOrEqual(1)
  expect(Math.abs(fromProc.cpuSeconds - fromPs.cpuSeconds)).toBeLessThan(1.1)
})
