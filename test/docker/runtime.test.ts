import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { hostname, tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest'
import { InputError } from '../../src/model/errors.ts'
import { packageFile } from '../../src/model/package-file.ts'
import { nowMs, sleep } from '../../src/model/time.ts'
import { removeLeftoverContainers } from '../../src/runtimes/docker/engine.ts'
import { chooseRuntime } from '../../src/runtimes/open-runtime.ts'
import { compilingJvm } from '../support/compiling-jvm.ts'
import { scratch } from '../support/scratch.ts'
import { never } from '../support/test-servers.ts'
import { containersOf, docker, inspect, noNeeds, openDocker } from './engine.ts'

const SECRET = 'a password with $pecial "marks"'
const soon = { timeout: 30_000 }

afterEach(() => vi.unstubAllEnvs())

describe('a service in a container', () => {
  const usersFolder = mkdtempSync(join(tmpdir(), 'kappabench test: '))
  let runtime
  beforeAll(async () => {
    runtime = await openDocker({ ports: 1, paths: [usersFolder], variables: ['STORE_PASSWORD'] })
  })
  afterAll(async () => {
    await runtime[Symbol.asyncDispose]()
    rmSync(usersFolder, { recursive: true })
    expect(containersOf(process.pid)).toEqual([])
  })

  async function start(script, more = {}) {
    const directory = scratch()
    const service = { name: 'server', directory, logFile: join(directory, 'log'), command: ['sh', '-c', script] }
    const running = await runtime.start({ ...service, ...more }, never)
    // The engine removes a dead container in its own time, and the next test must not list one that is going.
    onTestFinished(() => running[Symbol.asyncDispose]())
    return running
  }
  const node = (script) => ({ command: [process.execPath, '-e', script] })
  const nextLine = async ({ control }) => (await once(createInterface(control.output), 'line'))[0]
  async function deathOf(running) {
    if (!running.died.aborted) await once(running.died, 'abort')
    return running.died.reason
  }

  test('gives its exit code and the end of its log when it dies at once', async () => {
    expect(await deathOf(await start('echo the port is taken; exit 3'))).toMatchObject({
      message: 'server exited with code 3. Its log ends:\n  the port is taken',
      exitCode: 3,
      outOfMemory: false,
    })
  })

  test('reads exactly what is written to it, in each life, and keeps its files', async () => {
    await using running = await start('read -r line; echo "$line" >> lines; echo $(cat lines); sleep 100', {
      controlled: true,
    })
    running.control.input.write('first\n')
    expect(await nextLine(running)).toBe('first')
    await running.restart()
    running.control.input.write('second\n')
    expect(await nextLine(running)).toBe('first second')
    expect(running.died.aborted).toBe(false)
  })

  test.each([
    ['itself', (hog) => `exec ${hog}`],
    ['only a child', (hog) => `${hog}; sleep 100`],
  ])('is out of memory when the kernel kills %s', async (_, scriptOf) => {
    const script = scriptOf(`node -e 'Buffer.alloc(400e6, 1)'`)
    expect(await deathOf(await start(script, { limits: { memoryBytes: 100e6 } }))).toMatchObject({
      message: expect.stringContaining('ran out of memory in a container of 100 MB'),
      outOfMemory: true,
    })
  })

  test('is not out of memory when something else kills it', async () => {
    const running = await start('kill -9 $$', { limits: { memoryBytes: 100e6 } })
    expect(await deathOf(running)).toMatchObject({ exitCode: 137, outOfMemory: false })
  })

  test('gets no more than its CPUs, none while paused, and is measured apart from its neighbour', async () => {
    await using idle = await start('', {
      ...node('const held = Buffer.alloc(200e6, 1); setInterval(() => held, 1000)'),
    })
    await using busy = await start('while :; do :; done', { limits: { cpus: 0.2 } })
    const [meter, idleMeter] = [await busy.meter(), await idle.meter()]
    async function coresOver(ms) {
      const [fromMs, from] = [nowMs(), await meter()]
      await sleep(ms)
      return (1000 * ((await meter()).cpuSeconds - from.cpuSeconds)) / (nowMs() - fromMs)
    }
    const cores = await coresOver(2000)
    expect(cores).toBeGreaterThan(0.05)
    expect(cores).toBeLessThan(0.25)
    busy.pause()
    await expect.poll(() => coresOver(500), soon).toBe(0)
    busy.resume()
    await expect.poll(() => coresOver(500), soon).toBeGreaterThan(0)
    await expect.poll(async () => (await idleMeter()).memoryBytes, soon).toBeGreaterThan(200e6)
    expect((await meter()).memoryBytes).toBeLessThan(10e6)
  })

  test("tells the time of its JVM's optimising compiler", async () => {
    await using running = await start(compilingJvm('-XX:-TieredCompilation'))
    await expect.poll(() => running.compilerSeconds(), soon).toBeGreaterThan(0.3)
  })

  test("is reached on the host's loopback, and published nowhere else", async () => {
    const [port] = await runtime.takePorts(1)
    await using _running = await start(
      '',
      node(`http.createServer((_, out) => out.end('here')).listen(${port}, '${runtime.bindHost}')`),
    )
    await expect.poll(async () => (await fetch(`http://127.0.0.1:${port}`)).text(), soon).toBe('here')
    const published = inspect(containersOf(process.pid)).flatMap(({ NetworkSettings }) =>
      Object.values(NetworkSettings.Ports).flat(),
    )
    expect(published).toEqual([{ HostIp: '127.0.0.1', HostPort: String(port) }])
  })

  test('has the named variables and no others, and no command line shows them', async () => {
    vi.stubEnv('STORE_PASSWORD', SECRET)
    vi.stubEnv('UNRELATED', 'private')
    await using running = await start('echo "$STORE_PASSWORD/$UNRELATED"; sleep 100', { controlled: true })
    expect(await nextLine(running)).toBe(`${SECRET}/`)
    const commandLines = containersOf(process.pid)
      .map((id) => docker('top', id))
      .join()
    expect(commandLines).toContain('sleep 100')
    expect(commandLines).not.toContain('pecial')
  })

  test("writes in the user's folder as the user, but not in the package, and sees no other folder", async () => {
    mkdirSync(join(usersFolder, 'out'))
    const script = `echo written > '${usersFolder}/out/file'; echo > '${packageFile('dist/intruder')}'; ls '${scratch()}'`
    const running = await start(`read -r go; ${script}`, { controlled: true })
    const users = inspect(containersOf(process.pid)).map(({ Config }) => Config.User)
    expect(users).toEqual(Array(2).fill(expect.stringMatching(`^(${process.getuid()}|0):`)))
    running.control.input.write('go\n')
    const { message } = await deathOf(running)
    expect(readFileSync(join(usersFolder, 'out/file'), 'utf8')).toBe('written\n')
    expect(message).toMatch(/intruder: Read-only file system\n.*No such file/)
  })
})

describe('before anything starts', () => {
  test('auto picks Docker, unless an attached server is on the loopback', async () => {
    expect(await chooseRuntime('auto', noNeeds)).toBe('docker')
    expect(await chooseRuntime('auto', { ...noNeeds, hosts: ['localhost'] })).toBe('process')
  })

  test.each([
    [{ memoryBytes: 1e15 }, /RAM together, and the Docker engine has/],
    [{ cpus: 5000 }, /5000 CPUs is more than/],
    [{ hosts: ['127.0.0.1'] }, /cannot reach 127\.0\.0\.1/],
    [{ programs: ['sh', 'no-such-program'] }, /has no program "no-such-program"/],
  ])('%j is refused', async (needs, message) => {
    const error = await openDocker(needs).catch((error) => error)
    expect(error).toBeInstanceOf(InputError)
    expect(error.message).toMatch(message)
    expect(containersOf(process.pid)).toEqual([])
  })
})

describe('leftovers', () => {
  test('kill -9 of the harness leaves no container, not even a paused one', async () => {
    const script = `import { openRuntime } from './dist/runtimes/open-runtime.js'
      const signal = new AbortController().signal
      const runtime = await openRuntime('docker', ${JSON.stringify(noNeeds)}, { signal, report() {} })
      const directory = process.argv[1]
      const start = (name) => runtime.start({ name, directory, logFile: directory + '/log', command: ['sleep', '600'] }, signal)
      ;(await start('paused')).pause()
      await start('running')
      console.log('started')`
    const harness = spawn(process.execPath, ['--input-type=module', '-e', script, scratch()], {
      stdio: ['ignore', 'pipe', 'inherit'],
    })
    onTestFinished(() => harness.kill('SIGKILL'))
    await once(harness.stdout, 'data')
    expect(containersOf(harness.pid)).toHaveLength(3)
    harness.kill('SIGKILL')
    await expect.poll(() => containersOf(harness.pid), soon).toEqual([])
  })

  test("a dead run's container is removed, and a live run's or another machine's stays", async () => {
    await using _runtime = await openDocker()
    const { Image } = inspect(containersOf(process.pid))[0]
    const dead = spawn('true')
    await once(dead, 'exit')
    const create = (name, host) =>
      docker('create', '--name', name, '--label', `kappabench.owner=${dead.pid}@${host}`, Image, 'sh')
    create(`left-${dead.pid}`, hostname())
    const foreign = create(`foreign-${dead.pid}`, 'elsewhere')
    onTestFinished(() => docker('rm', foreign))
    expect(await removeLeftoverContainers()).toEqual([`left-${dead.pid}`])
    expect([containersOf(dead.pid).length, containersOf(process.pid).length, inspect([foreign]).length]).toEqual([
      0, 1, 1,
    ])
  })
})
