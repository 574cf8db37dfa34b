import { spawnSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { jdkTool } from '../../../src/runtimes/java-tools.ts'
import { javaCommand } from '../../../src/services/jvm.ts'
import { scratch } from '../../support/scratch.ts'

test("a JVM's log is UTF-8 where there is no locale, as in a container", () => {
  const cwd = scratch({ 'Say.java': 'void main() { System.out.print("é"); System.err.print("é"); }' })
  const [, ...flags] = javaCommand({ jit: 'quick', directory: cwd, jars: { classPath: cwd } })
  const env = { ...process.env, LC_ALL: 'C' }
  const said = spawnSync(jdkTool('java'), [...flags, 'Say.java'], { cwd, env, encoding: 'utf8' })
  expect(said).toMatchObject({ stdout: 'é', stderr: 'é' })
})
