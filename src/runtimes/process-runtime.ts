import type { ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { open } from 'node:fs/promises'
import { ProcessDied, showsOutOfMemory } from '../model/errors.ts'
import type { Running, Runtime, Service, Usage } from '../model/service.ts'
import { compilerSecondsOf } from './compiler-time.ts'
import { freePorts, LOOPBACK, releasePorts } from './free-ports.ts'
import { describeExit, killGroup, spawnGuarded } from './guarded-spawn.ts'
import { resolveJars } from './jars.ts'
import { jdkTool } from './java-tools.ts'
import { lastLines, readLogTail } from './log-tail.ts'
import { meterFor, usageOfTree } from './process-tree.ts'
import { runToEnd } from './run-to-end.ts'
import { preparing, writeServiceFiles } from './service-files.ts'

/** Runs services as child processes. */
export const processRuntime: Runtime = {
  name: 'process',
  versions: {},
  engine: null,
  bindHost: LOOPBACK,
  heapWithin: (memoryBytes: number): number => memoryBytes,
  takePorts: freePorts,
  releasePorts,
  resolveJars,
  async start(service: Service, signal: AbortSignal): Promise<Running> {
    await writeServiceFiles(service)
    if (service.prepare) await runToEnd(withHostJava(service.prepare), preparing(service, signal))
    const running = new RunningProcess(service)
    await running.restart()
    return running
  },
  // Each child has a guard of its own.
  async [Symbol.asyncDispose](): Promise<void> {},
}

function withHostJava([file = '', ...args]: readonly string[]): string[] {
  return [file === 'java' ? jdkTool(file) : file, ...args]
}

class RunningProcess implements Running {
  private readonly death = new AbortController()
  private child: ChildProcess | undefined
  readonly died = this.death.signal

  constructor(private readonly service: Service) {}

  get control(): Running['control'] {
    const { stdin, stdout } = this.child ?? {}
    return stdin && stdout ? { input: stdin, output: stdout } : undefined
  }

  async meter(): Promise<() => Promise<Usage>> {
    return meterFor(() => this.child?.pid, usageOfTree)
  }

  compilerSeconds(): Promise<number> {
    return compilerSecondsOf(this.child?.pid ?? 0)
  }

  pause(): void {
    this.child?.kill('SIGSTOP')
  }

  resume(): void {
    this.child?.kill('SIGCONT')
  }

  async restart(): Promise<void> {
    await this[Symbol.asyncDispose]()
    const { name, command, directory, env, controlled, logFile } = this.service
    await using log = await open(logFile, 'a')
    const { size: logStart } = await log.stat()
    const stdio = controlled ? (['pipe', 'pipe', log.fd] as const) : (['ignore', log.fd, log.fd] as const)
    const child = spawnGuarded(withHostJava(command), { cwd: directory, env, stdio })
    this.child = child
    // A write to a dead process fails before its exit is known, and the exit says more.
    child.stdin?.on('error', () => {})
    child.once('exit', async (code, killedBy) => {
      if (this.child !== child) return
      const tail = await readLogTail(logFile, logStart).catch(() => '')
      const outOfMemory = showsOutOfMemory(tail)
      const what = outOfMemory ? 'ran out of memory' : describeExit(code, killedBy)
      this.death.abort(new ProcessDied(`${name} ${what}. Its log ends:\n${lastLines(tail)}`, code, outOfMemory))
    })
    await once(child, 'spawn')
  }

  async [Symbol.asyncDispose](): Promise<void> {
    const { child } = this
    this.child = undefined
    if (child) await killGroup(child)
  }
}
