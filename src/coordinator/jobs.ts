import { listWorkDirectories } from '../runtimes/cache.ts'
import type { Documents } from './documents.ts'
import type { Folder } from './folder.ts'
import { Job } from './job.ts'
import type { JobOrder } from './job-messages.ts'
import { checkAs } from './kinds.ts'
import type { MonitorProgress } from './monitor-protocol.ts'
import type { Kind } from './protocol.ts'
import { Refusal } from './refusal.ts'
import { unplannedSweep, unstartedFlow } from './unstarted.ts'

/** Each flow may start a broker of its own. */
const MOST_RUNNING = 4
const MOST_KEPT = 20

export interface StartRequest {
  kind: Kind
  path: string
  /** The version that the user is looking at. */
  version: string
  /** Go on with this scenario's last sweep. */
  resume: boolean
  /** Start a sweep although another kappabench is at work. */
  force: boolean
}

/** The latest job of each file, oldest first. */
export class Jobs implements AsyncDisposable {
  /** The latest run of the monitor, which has a page of its own. */
  monitor: Job<MonitorProgress> | undefined
  private readonly byPath = new Map<string, Job>()
  private isClosed = false

  constructor(
    private readonly folder: Folder,
    private readonly documents: Documents,
  ) {}

  get all(): Job[] {
    return [...this.byPath.values()]
  }

  async start({ kind, path, version, resume, force }: StartRequest): Promise<Job> {
    const othersAtWork = (await listWorkDirectories()).live.length > 0
    // Nothing waits from here on, so two requests cannot both find the way clear.
    this.documents.requireVersion(path, version)
    const file = this.documents.fileOf(path)
    const { text } = this.documents.read(path)
    const { problems, graph } = checkAs(kind, text, file)
    if (problems[0]) throw new Refusal(400, `${path}:${problems[0].line} ${this.folder.shorten(problems[0].message)}`)
    this.requireRoom(kind, path)
    if (kind === 'scenario' && othersAtWork && !force) {
      const message = "Another kappabench is running on this machine. Each would spoil the other's timing."
      throw new Refusal(409, message, { mayForce: true })
    }
    const order = { kind, file, text, resume: resume ? this.lastFolderOf(path) : null }
    const job = new Job(this.folder, path, order, graph ? unstartedFlow(graph) : unplannedSweep())
    this.byPath.delete(path)
    this.byPath.set(path, job)
    for (const old of this.all.filter(({ isLive }) => !isLive).slice(0, -MOST_KEPT)) this.byPath.delete(old.status.path)
    return job
  }

  startMonitor(path: string, order: JobOrder): Job<MonitorProgress> {
    this.requireRoom('monitor', path)
    this.monitor = new Job<MonitorProgress>(this.folder, path, order, { kind: 'monitor', status: null, stored: 0 })
    return this.monitor
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.isClosed = true
    await Promise.all([...this.all, this.monitor].map((job) => job?.stop()))
  }

  private requireRoom(kind: JobOrder['kind'], path: string): void {
    if (this.isClosed) throw new Refusal(503, 'The coordinator is shutting down.')
    const live = [...this.all, this.monitor].flatMap((job) => (job?.isLive ? [job.status] : []))
    if (live.some((job) => job.path === path)) throw new Refusal(409, `${path} is already running.`)
    const rival = live.find(({ progress }) => kind === 'scenario' || progress.kind === 'scenario')
    if (rival) {
      const reason = 'A sweep runs alone, since other work would spoil its timing.'
      throw new Refusal(409, `${rival.path} is running. ${reason} Stop it, or wait until it ends.`)
    }
    if (live.length >= MOST_RUNNING) throw new Refusal(409, `${MOST_RUNNING} runs are going. Stop one first.`)
  }

  private lastFolderOf(path: string): string {
    const progress = this.byPath.get(path)?.status.progress
    if (progress?.kind === 'scenario' && progress.directory) return progress.directory
    throw new Refusal(409, `${path} has no sweep to resume.`)
  }
}
