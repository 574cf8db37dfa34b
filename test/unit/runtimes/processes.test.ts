import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, describe, expect, test, vi } from 'vitest'
import { resolveJars } from '../../../src/runtimes/jars.ts'
import { requireJava, requireMaven } from '../../../src/runtimes/java-tools.ts'
import { processRuntime } from '../../../src/runtimes/process-runtime.ts'
import { compilingJvm } from '../../support/compiling-jvm.ts'
import { isRunning } from '../../support/descendants.ts'
import { scratch } from '../../support/scratch.ts'
import { never } from '../../support/test-servers.ts'

afterEach(() => vi.unstubAllEnvs())

function withTools(scripts) {
  const directory = scratch(
    Object.fromEntries(Object.entries(scripts).map(([name, text]) => [`bin/${name}`, `#!/bin/sh\n${text}`])),
  )
  for (const name of Object.keys(scripts)) chmodSync(join(directory, 'bin', name), 0o755)
  return directory
}

describe('a missing tool gives the line that installs it', () => {
  test('no JDK', async () => {
    vi.stubEnv('JAVA_HOME', '')
    vi.stubEnv('PATH', scratch())
    await expect(requireJava()).rejects.toThrow(
      /need JDK 25, and the PATH has no java\. Install it with:\n.*install.*25/,
    )
  })

  test('a JDK other than 25', async () => {
    vi.stubEnv('JAVA_HOME', withTools({ java: `echo 'openjdk version "21.0.2" 2024-01-16' >&2` }))
    await expect(requireJava()).rejects.toThrow(/has Java 21\.0\.2\. Install it with:\n.*install.*25/)
  })

  test('no Maven', async () => {
    vi.stubEnv('PATH', scratch())
    await expect(requireMaven()).rejects.toThrow(/mvn was not found\. Install it with:\n.*install maven/)
  })

  test('a Maven older than 3.10', async () => {
    vi.stubEnv('PATH', `${withTools({ mvn: 'echo Apache Maven 3.9.11' })}/bin:${process.env.PATH}`)
    await expect(requireMaven()).rejects.toThrow(/3\.10 or newer, and this is 3\.9\.11\. Install it with/)
  })
})

describe('the jar cache', () => {
  const jars = { name: 'kafka', pom: 'src/services/kafka/pom.xml' }
  function withSlowMaven() {
    const directory = withTools({
      mvn: `[ "$2" = --version ] && exec echo Apache Maven 3.10.0
        echo >> "$KAPPABENCH_CACHE/downloads"; touch first.jar; echo Downloaded from somewhere; sleep 0.5; touch last.jar`,
    })
    vi.stubEnv('PATH', `${directory}/bin:${process.env.PATH}`)
    vi.stubEnv('KAPPABENCH_CACHE', directory)
    return () => readFileSync(join(directory, 'downloads'), 'utf8').length
  }

  test('never offers what an interrupted download left', async () => {
    withSlowMaven()
    const interrupt = new AbortController()
    await expect(
      resolveJars(jars, interrupt.signal, (text) => /1 files/.test(text) && interrupt.abort()),
    ).rejects.toThrow()
    expect(readdirSync((await resolveJars(jars, never, () => {})).lib)).toContain('last.jar')
  })

  test('downloads once for two runs at the same time', async () => {
    const downloads = withSlowMaven()
    const both = await Promise.all([1, 2].map(() => resolveJars(jars, never, () => {})))
    for (const { lib } of both) expect(readdirSync(lib)).toContain('last.jar')
    expect(downloads()).toBe(1)
  })
})

describe('the process runtime', () => {
  const start = (script) => {
    const directory = scratch()
    return processRuntime.start(
      { name: 'server', directory, logFile: join(directory, 'log'), command: ['sh', '-c', script] },
      never,
    )
  }

  test('gives the end of the log of a server that dies, without its stack frames', async () => {
    await using running = await start(`echo 'the port is taken'; printf '\tat Some.frame\n' >&2; exit 3`)
    if (!running.died.aborted) await once(running.died, 'abort')
    expect(running.died.reason).toMatchObject({
      message: 'server exited with code 3. Its log ends:\n  the port is taken',
      exitCode: 3,
    })
  })

  test("counts the CPU time of a server's children", async () => {
    await using running = await start('(while :; do :; done) & wait')
    await expect
      .poll(async () => (await (await running.meter())()).cpuSeconds, { timeout: 20_000 })
      .toBeGreaterThan(0.1)
  })

  test("tells the time of a JVM's optimising compiler from the rest", async () => {
    await using full = await start(compilingJvm('-XX:-TieredCompilation'))
    await using quick = await start(compilingJvm('-XX:TieredStopAtLevel=1'))
    await expect.poll(() => full.compilerSeconds(), { timeout: 20_000 }).toBeGreaterThan(0.3)
    const meter = await quick.meter()
    await expect.poll(async () => (await meter()).cpuSeconds, { timeout: 20_000 }).toBeGreaterThan(0.3)
    expect(await quick.compilerSeconds()).toBe(0)
  })

  test('leaves no process and no work folder when the harness is killed', async () => {
    const cache = scratch()
    const harness = spawn(
      process.execPath,
      [
        '--input-type=module',
        '-e',
        `import { createWorkDirectory } from './dist/runtimes/cache.js'
        import { spawnGuarded } from './dist/runtimes/guarded-spawn.js'
        const { path } = await createWorkDirectory()
        spawnGuarded(['sh', '-c', 'sleep 100 & echo $! "$0"; wait', path], { stdio: ['ignore', 'inherit', 'ignore'] })`,
      ],
      { env: { ...process.env, KAPPABENCH_CACHE: cache } },
    )
    const [, grandchild, path] = /(\d+) (.*)/.exec(String(await once(harness.stdout, 'data')))
    expect([isRunning(grandchild), existsSync(path)]).toEqual([true, true])
    harness.kill('SIGKILL')
    await expect.poll(() => [isRunning(grandchild), existsSync(path)], { timeout: 10_000 }).toEqual([false, false])
  })
})
