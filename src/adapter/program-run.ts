import { type ChildProcess, execFile } from 'node:child_process'
import { once } from 'node:events'
import { mkdtemp, rm } from 'node:fs/promises'
import { join } from 'node:path'
import type { Readable, Writable } from 'node:stream'
import { promisify } from 'node:util'
import { ProcessDied, showsOutOfMemory } from '../model/errors.ts'
import { within } from '../model/time.ts'
import { describeExit, killGroup, spawnGuarded } from '../runtimes/guarded-spawn.ts'
import { lastLines, TAIL_BYTES } from '../runtimes/log-tail.ts'
import * as channels from './channels.ts'
import { placeholderOf } from './check-options.ts'
import type { Launch } from './launch.ts'
import type { AdapterInput, AdapterOptions, AdapterOutput } from './options.ts'

const LOG = { via: 'stderr', name: undefined } as const
type Stream = AdapterInput | AdapterOutput | typeof LOG

export interface RunContext {
  options: Pick<AdapterOptions, 'program' | 'inputs' | 'outputs'>
  launch: Launch
  folder: string
  /** Takes each piece of stderr, and the end of all of it so far. */
  onLog(piece: Buffer, tail: Buffer): void
  onFailure(error: unknown): void
}

/** One run of the program, from making its pipes and files to its exit. */
export class ProgramRun implements AsyncDisposable {
  /** In the order of the options. */
  inputs: channels.InputChannel[] = []
  outputs: channels.OutputChannel[] = []
  /** Resolves if the program exits with 0 and has read all its input. Otherwise it rejects with `ProcessDied`. */
  readonly exited: Promise<void>
  private log: channels.OutputChannel | undefined
  private tail: Buffer = Buffer.alloc(0)
  private child: ChildProcess | undefined
  private readonly started = Promise.withResolvers<void>()
  private isDisposed = false

  private constructor(
    private readonly context: RunContext,
    private readonly folder: string,
  ) {
    this.exited = this.started.promise.then(() => this.judgeExit())
    // Its readers learn of it only after the last of its output.
    this.exited.catch(() => {})
  }

  /** The program starts at once, unless it has files to read: those must be whole first, so `start` follows them. */
  static async open(context: RunContext): Promise<ProgramRun> {
    const run = new ProgramRun(context, await mkdtemp(join(context.folder, 'run-')))
    try {
      await run.openChannels()
      if (!context.options.inputs.some(({ via }) => via === 'file')) run.start()
      return run
    } catch (error) {
      await run[Symbol.asyncDispose]()
      throw error
    }
  }

  /** Does nothing the second time. */
  start(): void {
    if (this.child || this.isDisposed) return
    const { options, launch } = this.context
    const named = [...options.inputs, ...options.outputs].filter(({ via }) => via === 'pipe' || via === 'file')
    const command = launch.command.map((argument) =>
      named.reduce(
        (text, stream) => text.replaceAll(placeholderOf(stream.name ?? ''), () => this.pathOf(stream)),
        argument,
      ),
    )
    const stdin = options.inputs.findIndex(({ via }) => via === 'stdin')
    const stdout = options.outputs.findIndex(({ via }) => via === 'stdout')
    // With no channel yet, a standard stream is a socket.
    const stdio = [
      stdin < 0 ? 'ignore' : (this.inputs[stdin]?.childEnd ?? 'pipe'),
      (stdout < 0 ? this.log : this.outputs[stdout])?.childEnd ?? 'pipe',
      this.log?.childEnd ?? 'pipe',
    ] as const
    const child = spawnGuarded(command, { cwd: options.program.directory ?? '.', env: launch.env, stdio })
    this.child = child
    if (this.usesSockets) {
      this.inputs = [channels.socketInput(child.stdin as Writable)]
      this.outputs = [channels.socketOutput(child.stdout as Readable)]
      this.log = channels.socketOutput(child.stderr as Readable)
    }
    // A failure to spawn is emitted before a promise could listen for it.
    child.on('error', this.context.onFailure)
    this.started.resolve()
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.isDisposed = true
    if (this.child) await killGroup(this.child)
    for (const channel of [...this.inputs, ...this.outputs, this.log]) channel?.close()
    await rm(this.folder, { recursive: true, force: true })
  }

  private get usesSockets(): boolean {
    const { program, inputs, outputs } = this.context.options
    return program.sockets === true && [...inputs, ...outputs].map(({ via }) => via).join() === 'stdin,stdout'
  }

  private pathOf({ via, name }: Stream): string {
    // No name starts with a dot.
    return join(this.folder, via === 'pipe' || via === 'file' ? (name ?? '') : `.${via}`)
  }

  private async openChannels(): Promise<void> {
    if (this.usesSockets) return
    const { options, onFailure } = this.context
    const pipes = [...options.inputs, ...options.outputs, LOG].filter(({ via }) => via !== 'file')
    await promisify(execFile)('mkfifo', ['-m', '600', ...pipes.map((stream) => this.pathOf(stream))])
    for (const input of options.inputs) {
      const path = this.pathOf(input)
      this.inputs.push(input.via === 'file' ? channels.fileInput(path, onFailure) : channels.pipeInput(path))
    }
    for (const output of options.outputs) {
      const path = this.pathOf(output)
      this.outputs.push(
        output.via === 'file' ? channels.fileOutput(path, () => this.exited) : channels.pipeOutput(path),
      )
    }
    this.log = channels.pipeOutput(this.pathOf(LOG))
  }

  private async readLog(): Promise<void> {
    for await (const piece of this.log?.pieces() ?? []) {
      this.tail = Buffer.concat([this.tail, piece]).subarray(-TAIL_BYTES)
      this.context.onLog(piece, this.tail)
    }
  }

  private async judgeExit(): Promise<void> {
    const logged = this.readLog().catch(() => {})
    const [code, killedBy] = await once(this.child as ChildProcess, 'exit')
    if (this.isDisposed) throw new Error('The program was stopped.')
    const unread = this.context.options.inputs.find((_, index) => !this.inputs[index]?.wasRead())
    for (const output of [...this.outputs, this.log]) output?.release()
    if (code === 0 && !unread) return
    await within(logged, { ms: 1000, failure: 'Its stderr did not end' }).catch(() => {})
    const log = this.tail.toString()
    const outOfMemory = code !== 0 && showsOutOfMemory(log)
    const early = code === 0 ? ` before it had read all of ${unread?.topic} from ${unread?.name ?? 'stdin'}` : ''
    const what = outOfMemory ? 'ran out of memory' : describeExit(code, killedBy) + early
    throw new ProcessDied(`The program ${what}. Its stderr ends:\n${lastLines(log)}`, code, outOfMemory)
  }
}
