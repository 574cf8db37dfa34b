import { createWriteStream } from 'node:fs'
import { ProcessDied, showsOutOfMemory } from '../../model/errors.ts'
import type { Running, Service, Usage } from '../../model/service.ts'
import { formatBytes } from '../../model/units.ts'
import { lastLines, TAIL_BYTES } from '../log-tail.ts'
import { meterFor } from '../process-tree.ts'
import type { Container, Ending } from './containers.ts'

type Described = Pick<Service, 'name' | 'controlled' | 'logFile' | 'limits'>

/** A service in a container. Each restart is a new container on the same files. */
export class RunningContainer implements Running {
  private readonly death = new AbortController()
  private signals: Promise<unknown> = Promise.resolve()
  private container: Container | undefined
  private launching: Promise<unknown> | undefined
  readonly died: Running['died'] = this.death.signal

  constructor(
    private readonly service: Described,
    private readonly launch: () => Promise<Container>,
    private readonly usageOf: (container: Container) => Promise<Usage>,
    private readonly compilerSecondsOf: (container: Container) => Promise<number>,
  ) {}

  get control(): Running['control'] {
    const { container, service } = this
    return container && service.controlled ? { input: container.stdin, output: container.stdout } : undefined
  }

  async meter(): Promise<() => Promise<Usage>> {
    return meterFor(() => this.container, this.usageOf)
  }

  async compilerSeconds(): Promise<number> {
    return this.container ? this.compilerSecondsOf(this.container) : 0
  }

  // Docker's own pause would keep a container from dying with the harness.
  pause(): void {
    this.send('SIGSTOP')
  }

  resume(): void {
    this.send('SIGCONT')
  }

  async restart(): Promise<void> {
    await this[Symbol.asyncDispose]()
    const { name, controlled, logFile, limits } = this.service
    const launching = this.launch()
    this.launching = launching.catch(() => {})
    const container = await launching
    this.container = container
    const log = createWriteStream(logFile, { flags: 'a' }).on('error', () => {})
    const tail = follow(controlled ? [container.stderr] : [container.stdout, container.stderr], (text) =>
      log.write(text),
    )
    void container.ended.then(async (ending) => {
      const text = await tail
      log.end()
      if (this.container === container) this.death.abort(deathOf(name, ending, text, limits?.memoryBytes))
    })
  }

  async [Symbol.asyncDispose](): Promise<void> {
    // An interrupted trial does not wait for its restart.
    await this.launching
    const { container } = this
    this.container = undefined
    await container?.remove()
  }

  private send(name: NodeJS.Signals): void {
    const { container, service } = this
    const fail = (error: Error): void =>
      this.death.abort(
        new ProcessDied(`Docker did not give ${service.name} its ${name}: ${error.message}`, null, false),
      )
    this.signals = this.signals.then(() => container?.signal(name)).catch(fail)
  }
}

/** Passes on what the streams say, and gives the end of it once they close. */
export async function follow(
  streams: readonly Container['stdout'][],
  onText?: (text: string) => void,
): Promise<string> {
  let tail = ''
  await Promise.all(
    streams.map(async (stream) => {
      for await (const text of stream.setEncoding('utf8')) {
        tail = (tail + text).slice(-TAIL_BYTES)
        onText?.(text)
      }
    }),
  )
  return tail
}

export function deathOf(name: string, ending: Ending, log: string, limitBytes?: number): ProcessDied {
  const outOfMemory = ending.outOfMemory || showsOutOfMemory(log)
  const limit = limitBytes ? ` in a container of ${formatBytes(limitBytes)}` : ''
  const exit = ending.exitCode === null ? 'was lost with the Docker engine' : `exited with code ${ending.exitCode}`
  const what = outOfMemory ? `ran out of memory${limit}` : exit
  return new ProcessDied(`${name} ${what}. Its log ends:\n${lastLines(log)}`, ending.exitCode, outOfMemory)
}
