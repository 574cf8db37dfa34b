import type { Tuning } from './options.ts'

const LONGEST_DELAY_MS = 30_000

/** Decides whether and when a crashed program starts again. A commit shows progress, so it starts the count anew. */
export class RestartPolicy {
  /** In all. */
  restarts = 0
  private inARow = 0
  private commits = 0

  constructor(private readonly tuning: Pick<Tuning, 'restarts' | 'restartDelayMs'>) {}

  /** Takes the number of commits so far. Gives the wait, or undefined if this crash is one too many. */
  afterCrash(commits: number): number | undefined {
    if (commits !== this.commits) this.inARow = 0
    this.commits = commits
    if (this.inARow >= this.tuning.restarts) return undefined
    this.restarts++
    return Math.min(LONGEST_DELAY_MS, this.tuning.restartDelayMs * 2 ** this.inARow++)
  }
}
