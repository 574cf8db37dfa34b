import { join } from 'node:path'
import type { AdapterState } from '../model/adapter-status.ts'
import type { ProcessDied } from '../model/errors.ts'
import { STREAMING_FLAGS } from '../model/node-flags.ts'
import { packageFile } from '../model/package-file.ts'
import type { Service } from '../model/service.ts'
import { sleep, unlessAborted, within } from '../model/time.ts'
import { Wakeup } from '../model/wakeup.ts'
import type { FlowEvent } from './events.ts'
import type { PublishedReport } from './reports.ts'
import type { Site } from './site.ts'
import type { AdapterPlan } from './step-options.ts'

const READY_MS = 180_000
/** How long an adapter's last report may come after its exit. */
const LAST_REPORT_MS = 3000

/** One step's adapter, as the flow sees it: a process or a container, and the reports that it publishes. */
export class StepProcess {
  readonly name: string
  /** Whether some of its input may have been read twice. */
  hasRepeated = false
  private state: AdapterState = 'starting'
  private reason: string | null = null
  private lastTail = ''
  private readonly changes = new Wakeup()

  constructor(
    private readonly plan: AdapterPlan,
    private readonly onEvent: (event: FlowEvent) => void,
  ) {
    this.name = plan.options.id
  }

  /** Throws if the step reads input again, and may not. */
  take(report: PublishedReport): void {
    const { name: node, onEvent } = this
    if (report.kind === 'state') this.enter(report.state, report.reason ?? null)
    if (report.kind === 'warning') onEvent({ type: 'warning', node, message: report.message })
    if (report.kind === 'warning' && report.replays) this.noteReplay()
    if (report.kind === 'stderr') {
      this.lastTail = report.tail
      onEvent({ type: 'stderr', node, tail: report.tail })
    }
    if (report.kind === 'statistics') {
      const statistics = { ...report.statistics, stderr: this.lastTail }
      onEvent({ type: 'statistics', node, timeMs: report.timeMs, statistics })
    }
  }

  ready(signal: AbortSignal): Promise<void> {
    const isReady = (): boolean => this.state === 'ready' || this.state === 'running'
    return within(this.changes.until(isReady, signal), { ms: READY_MS, failure: `${this.name} was not ready` })
  }

  /** Resolves once it has finished. A killed adapter is started again as often as a crashed program would be. */
  async run(site: Site, signal: AbortSignal): Promise<void> {
    this.enter('starting', null)
    for (let restarts = 0; ; restarts++) {
      const death = await this.runOnce(site, signal)
      if (this.state === 'finished') return
      const isKilled = this.state !== 'failed' && death?.exitCode !== 1
      if (!isKilled || restarts >= (this.plan.options.restarts ?? 0)) {
        if (this.state !== 'failed') this.enter('failed', death?.message ?? null)
        throw new Error(`${this.name} failed. ${this.reason}`)
      }
      this.enter('restarting', death?.message ?? null)
      await sleep(this.plan.options.restartDelayMs ?? 0, signal)
    }
  }

  private async runOnce(site: Site, signal: AbortSignal): Promise<ProcessDied | undefined> {
    await using running = await site.runtime.start(this.service(site), signal)
    const hasEnded = (): boolean => this.state === 'finished' || this.state === 'failed'
    await this.changes.until(hasEnded, AbortSignal.any([signal, running.died])).catch(() => signal.throwIfAborted())
    // Its exit and its last report come by different ways. It is also given time to leave its group.
    const both = Promise.all([
      this.changes.until(hasEnded, signal),
      unlessAborted(new Promise(() => {}), running.died).catch(() => {}),
    ])
    const ms = running.died.reason?.exitCode === 0 ? READY_MS : LAST_REPORT_MS
    await within(both, { ms, failure: 'It did not end', signal }).catch(() => signal.throwIfAborted())
    return running.died.reason
  }

  private noteReplay(): void {
    this.hasRepeated = true
    if (this.plan.options.restarts) return
    this.enter('failed', 'It lost its place in its group, and would repeat output. Set restarts to allow that.')
    throw new Error(`${this.name} failed. ${this.reason}`)
  }

  private service({ workDirectory, logDirectory }: Site): Service {
    const name = `step-${this.name}`
    const directory = join(workDirectory, name)
    return {
      name,
      directory,
      files: { 'plan.json': JSON.stringify(this.plan) },
      command: [process.execPath, ...STREAMING_FLAGS, packageFile('dist/flow/step-main.js'), 'plan.json'],
      // The adapter's pipes and files then go with the flow, however it ends.
      env: { TMPDIR: directory },
      logFile: join(logDirectory, `${name}.log`),
    }
  }

  private enter(state: AdapterState, reason: string | null): void {
    this.state = state
    this.reason = reason
    this.hasRepeated ||= state === 'restarting'
    this.onEvent({ type: 'state', node: this.name, state, reason })
    this.changes.wake()
  }
}
