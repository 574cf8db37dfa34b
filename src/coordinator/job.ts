import type { ChildProcess } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { createInterface } from 'node:readline'
import type { Readable } from 'node:stream'
import { packageFile } from '../model/package-file.ts'
import { within } from '../model/time.ts'
import { Wakeup } from '../model/wakeup.ts'
import { describeExit, killGroup, spawnGuarded } from '../runtimes/guarded-spawn.ts'
import { lastLines, TAIL_BYTES } from '../runtimes/log-tail.ts'
import type { Folder } from './folder.ts'
import { History } from './history.ts'
import type { JobMessage, JobOrder } from './job-messages.ts'
import type { MonitorProgress } from './monitor-protocol.ts'
import type { JobStatus, Progress, Sample } from './protocol.ts'

const MOST_NOTES = 50
const MOST_TRIALS = 2000
/** A step reports about once a second, so this is ten minutes. */
const SAMPLES_A_STEP = 600
const STOP_WITHIN_MS = 30_000

/** One run of a flow, a scenario or the monitor: its process, and what that has told so far. */
export class Job<P extends Progress | MonitorProgress = Progress> {
  readonly status: JobStatus<P>
  readonly samples: History<Sample>
  /** Grows whenever the status or the samples change. */
  revision = 0
  readonly revised = new Wakeup()
  private readonly child: ChildProcess
  private readonly ended: Promise<void>
  private end: JobMessage['end']

  constructor(folder: Folder, path: string, order: JobOrder, progress: P) {
    const unknown = { endedAtMs: null, error: null, notes: [], activity: 'Starting' }
    this.status = { id: randomUUID(), path, state: 'running', startedAtMs: Date.now(), progress, ...unknown }
    const steps = progress.kind === 'flow' && progress.graph.nodes.filter(({ kind }) => kind === 'step').length
    this.samples = new History(steps ? steps * SAMPLES_A_STEP : MOST_TRIALS)
    this.child = spawnGuarded([process.execPath, packageFile('dist/coordinator/job-main.js')], {
      cwd: folder.root,
      stdio: ['pipe', 'pipe', 'pipe'],
    })
    let stderr = ''
    const keep = (text: string): void => {
      stderr = (stderr + text).slice(-TAIL_BYTES)
    }
    this.child.on('error', ({ message }) => keep(message))
    this.child.stdin?.on('error', () => {}).end(JSON.stringify(order))
    this.child.stderr?.setEncoding('utf8').on('data', keep)
    createInterface(this.child.stdout as Readable).on('line', (line) => {
      try {
        this.take(JSON.parse(line))
      } catch {
        keep(`${line}\n`)
      }
    })
    this.ended = new Promise((resolve) =>
      this.child.once('close', (code, signal) => {
        const died = `The process of this run ${describeExit(code, signal)}:\n${lastLines(stderr)}`
        const wasStopped = this.status.state === 'stopping'
        const { state, error } = this.end ?? (wasStopped ? { state: 'stopped' } : { state: 'failed', error: died })
        this.change({ state, error: error ? folder.shorten(error) : null, activity: '', endedAtMs: Date.now() })
        resolve()
      }),
    )
  }

  get isLive(): boolean {
    return this.status.endedAtMs === null
  }

  /** Resolves once nothing of the job is left. */
  async stop(): Promise<void> {
    if (!this.isLive) return
    this.change({ state: 'stopping' })
    this.child.kill('SIGTERM')
    await within(this.ended, { ms: STOP_WITHIN_MS, failure: 'The run did not stop' }).catch(() => killGroup(this.child))
  }

  private take({ note, sample, end, ...change }: JobMessage): void {
    if (sample) this.samples.add(sample)
    this.end ??= end
    this.change(note ? { notes: [...this.status.notes, note].slice(-MOST_NOTES) } : change)
  }

  private change(change: Partial<JobStatus<Progress | MonitorProgress>>): void {
    Object.assign(this.status, change)
    this.revision++
    this.revised.wake()
  }
}
