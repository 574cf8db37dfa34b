import { randomBytes } from 'node:crypto'
import { EventEmitter, once } from 'node:events'
import { createInterface } from 'node:readline'
import { type Duplex, PassThrough, type Readable, type Writable } from 'node:stream'
import { finished } from 'node:stream/promises'
import { messageOf } from '../../model/errors.ts'
import { sleep, within } from '../../model/time.ts'
import { ConfiguredContainer, type ContainerSpec } from './configured-container.ts'
import { ENGINE_TIMEOUT_MS, type Engine, ownerLabels, unlessGone } from './engine.ts'

const DRAIN_MS = 5000
const KILLED = 137

export interface Ending {
  /** Null if the engine itself went. */
  exitCode: number | null
  /** Whether the kernel killed any of its processes for memory. */
  outOfMemory: boolean
}

export interface Container {
  id: string
  stdin: Writable
  stdout: Readable
  stderr: Readable
  /** Resolves once it and its output have ended. */
  ended: Promise<Ending>
  signal(name: NodeJS.Signals): Promise<void>
  remove(): Promise<void>
}

/** Starts containers of one image, and follows the engine's events to learn how each ends. */
export class Containers implements AsyncDisposable {
  private readonly prefix = `kappabench-${randomBytes(3).toString('hex')}`
  private readonly events = new EventEmitter()
  private readonly live = new Set<Container>()
  private starts = 0

  private constructor(
    private readonly engine: Engine,
    private readonly image: string,
    private readonly user: string,
    private readonly feed: Readable,
  ) {
    createInterface(feed)
      .on('line', (line) => {
        const { Action, Actor } = JSON.parse(line)
        this.events.emit(`${Action} ${Actor.ID}`, Actor.Attributes.exitCode)
      })
      .on('error', () => {})
    feed.once('close', () => {
      for (const { id } of this.live) this.events.emit(`destroy ${id}`)
    })
  }

  static async open(engine: Engine, image: string, user: string): Promise<Containers> {
    const label = Object.entries(ownerLabels).map((pair) => pair.join('='))
    const filters = { type: ['container' as const], event: ['oom', 'die', 'destroy'], label }
    return new Containers(engine, image, user, (await engine.container.dockerode.getEvents({ filters })) as Readable)
  }

  async start(spec: ContainerSpec): Promise<Container> {
    const name = `${this.prefix}-${++this.starts}-${spec.name.replace(/[^\w.-]/g, '_')}`
    let container: Container | undefined
    const configured = new ConfiguredContainer(this.image, { ...spec, name }, async (id) => {
      container = await this.attach(id)
    })
    try {
      await within(configured.withUser(this.user).start(), { ms: ENGINE_TIMEOUT_MS, failure: 'no answer' })
    } catch (error) {
      // A short command can be gone before Testcontainers has looked at it.
      if (container && Object(error).statusCode === 404) return container
      await container?.remove()
      throw new Error(`Docker could not start ${spec.name}: ${messageOf(error).trim()}`)
    }
    return container as Container
  }

  /** The last started goes first, since the others may depend on the first. */
  async [Symbol.asyncDispose](): Promise<void> {
    try {
      for (const container of [...this.live].reverse()) await container.remove()
    } finally {
      for (const { stdin } of this.live) stdin.destroy()
      this.feed.destroy()
    }
  }

  private async attach(id: string): Promise<Container> {
    const { dockerode } = this.engine.container
    const handle = dockerode.getContainer(id)
    const socket = await openStreams(this.engine, id)
    const [stdout, stderr] = [new PassThrough(), new PassThrough()]
    dockerode.modem.demuxStream(socket, stdout, stderr)
    const drained = finished(socket, { writable: false }).catch(() => {})
    const signal = (name: NodeJS.Signals): Promise<void> => handle.kill({ signal: name }).catch(unlessGone)
    const ended = this.endingOf(id).then(async (ending) => {
      // The kernel may have killed only a child. A trial must hear of it before it blames something else.
      if (ending.outOfMemory) void signal('SIGKILL').catch(() => {})
      else await Promise.race([drained, sleep(DRAIN_MS)])
      socket.destroy()
      stdout.end()
      stderr.end()
      return ending
    })
    const removed = once(this.events, `destroy ${id}`).then(() => {
      this.live.delete(container)
      for (const action of ['oom', 'die']) this.events.removeAllListeners(`${action} ${id}`)
    })
    const remove = async (): Promise<void> => {
      const removal = this.live.has(container) && handle.remove({ force: true, v: true }).catch(unlessGone)
      await within(Promise.all([removal, removed]), {
        ms: ENGINE_TIMEOUT_MS,
        failure: 'Docker did not remove a container',
      })
    }
    const container: Container = { id, stdin: socket.on('error', () => {}), stdout, stderr, ended, signal, remove }
    this.live.add(container)
    return container
  }

  private endingOf(id: string): Promise<Ending> {
    return new Promise((resolve) => {
      const on = (action: string, exitCodeOf: (text: string) => number | null): unknown =>
        this.events.once(`${action} ${id}`, (text) =>
          resolve({ exitCode: exitCodeOf(text), outOfMemory: action === 'oom' }),
        )
      on('oom', () => KILLED)
      on('die', Number)
      on('destroy', () => null)
    })
  }
}

// The client's own `attach` sends its options as a body, which can reach the container's stdin.
function openStreams({ container }: Engine, id: string): Promise<Duplex> {
  const path = `/containers/${id}/attach?`
  const options = { stream: true, stdin: true, stdout: true, stderr: true }
  const request = { path, options, method: 'POST', file: Buffer.alloc(0), statusCodes: { 200: true } }
  return new Promise((resolve, reject) =>
    container.dockerode.modem.dial({ ...request, hijack: true, openStdin: true, isStream: true }, (error, socket) =>
      error ? reject(error) : resolve(socket as Duplex),
    ),
  )
}
