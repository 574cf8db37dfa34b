import { DeadlineError, ProcessDied } from '../model/errors.ts'
import type { JobProgress } from '../model/job.ts'
import { nowMs } from '../model/time.ts'
import type { Visible } from '../observer/observer.ts'
import type { Stage } from './rig.ts'

const CHECK_MS = 250
const SLEEP_GAP_MS = 20_000

/** The machine slept, or the harness was suspended, so the trial's times mean nothing. */
export class ClockGap extends Error {}

/** Waits on a trial's pipeline, and tells slow from dead. */
export class Supervisor {
  progress: JobProgress = { committed: [] }
  /** When `progress` was read. */
  progressMs = 0
  onProgress: (progress: JobProgress) => void = () => {}
  private checking: Promise<void> | undefined
  private isJobAway = false

  constructor(
    private readonly stage: Stage,
    private readonly signal: AbortSignal,
  ) {}

  /**
   * Resolves once `goal` is visible in every store. Rejects if the job fails, or if nothing moves for `patienceMs`.
   * `goal` is asked again at each check, and is undefined while the source is still sending.
   */
  async waitFor(goal: () => Visible | undefined, patienceMs: number, onCheck?: () => Promise<void>): Promise<void> {
    const { stage, signal } = this
    let lastState = ''
    let movedMs = nowMs()
    let wallMs = Date.now()
    for (;;) {
      const wanted = goal()
      const order = { ...(wanted ?? { canaries: 0, rows: Number.MAX_SAFE_INTEGER }), timeoutMs: CHECK_MS }
      const visible = await stage.observer.channel.call('wait', order, signal)
      // The wall clock, since on Linux the monotonic one stands still during sleep.
      if (Date.now() - wallMs > SLEEP_GAP_MS) throw new ClockGap('The machine slept during the trial.')
      wallMs = Date.now()
      const target = goal()
      const short = stage.stores.filter((_, index) => !target || !reaches(visible[index], target))
      if (short.length === 0) return
      const [acknowledged] = await Promise.all([
        stage.source.channel.call('progress', undefined, signal),
        this.checkJob(),
        onCheck?.(),
      ])
      const state = JSON.stringify([visible, acknowledged, this.progress.committed])
      if (state !== lastState) [lastState, movedMs] = [state, nowMs()]
      if (nowMs() - movedMs < patienceMs) continue
      const what = `No ${target?.canaries ? 'canary' : 'new'} row reached ${short.map(({ kind }) => kind).join(' or ')}`
      throw new DeadlineError(`${what} for ${Math.round(patienceMs / 1000)} s. ${this.progress.stall ?? ''}`.trim())
    }
  }

  async checkJob(): Promise<void> {
    if (this.isJobAway) return
    this.checking ??= this.askJob().finally(() => {
      this.checking = undefined
    })
    await this.checking
  }

  /** Leaves the job unasked while `work` replaces its process. */
  async without<T>(work: () => Promise<T>): Promise<T> {
    this.isJobAway = true
    await this.checking
    const result = await work()
    this.isJobAway = false
    return result
  }

  private async askJob(): Promise<void> {
    this.progress = await this.stage.host.channel.call('progress', undefined, this.signal)
    this.progressMs = nowMs()
    this.onProgress(this.progress)
    const { failure } = this.progress
    if (failure)
      throw new ProcessDied(`${this.stage.host.name}: ${failure.message}`, failure.exitCode, failure.outOfMemory)
  }
}

function reaches(visible: Visible | undefined, goal: Visible): boolean {
  return visible !== undefined && visible.canaries >= goal.canaries && visible.rows >= goal.rows
}
