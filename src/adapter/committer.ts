import type { Assignment } from '../kafka/group-member.ts'
import { nowMs } from '../model/time.ts'
import type { Session } from './session.ts'

/** Commits what a session has settled, once in each period. */
export class Committer implements Disposable {
  /** A session commits only under a generation that gave it its partitions. */
  target: { session: Session; assignment: Assignment } | undefined
  /** Why the last commit failed, if it did. */
  error: unknown
  /** How many have succeeded. */
  commits = 0
  private timer: NodeJS.Timeout | undefined
  private committing: Promise<void> | undefined

  constructor(private readonly periodMs: number) {}

  /** Commits all that is settled by now. If that fails, the next commit covers it. */
  async commit(): Promise<void> {
    await this.committing
    await this.commitUnlessBusy()
  }

  /** Puts the next commit at this time, and the later ones whole periods after it. */
  schedule(firstAtMs: number): void {
    clearTimeout(this.timer)
    const waitMs = Math.max(0, firstAtMs - nowMs())
    this.timer = setTimeout(() => {
      const missed = Math.max(0, Math.floor((nowMs() - firstAtMs) / this.periodMs))
      this.schedule(firstAtMs + (missed + 1) * this.periodMs)
      void this.commitUnlessBusy()
    }, waitMs)
  }

  [Symbol.dispose](): void {
    clearTimeout(this.timer)
    this.target = undefined
  }

  private commitUnlessBusy(): Promise<void> {
    this.committing ??= this.commitSettled().finally(() => {
      this.committing = undefined
    })
    return this.committing
  }

  private async commitSettled(): Promise<void> {
    const { target } = this
    const due = target?.session.dueCommits() ?? []
    try {
      if (target && due.length > 0) {
        await target.assignment.commit(due)
        target.session.confirm(due)
        this.commits++
      }
      this.error = undefined
    } catch (error) {
      this.error = error
    }
  }
}
