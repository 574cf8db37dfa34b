import { cpus } from 'node:os'
import type { JobProgress } from '../model/job.ts'
import { nowMs } from '../model/time.ts'
import { type ActivityMs, activities, type Waits } from '../model/waits.ts'

type Progress = Pick<JobProgress, 'committed'> & { waits?: ActivityMs }

interface Schedule {
  startMs: number
  records: number
  /** From the start until the last record was due. Null if the load is not paced. */
  lengthMs: number | null
}

/** Follows a job's progress from the start of the clock, and tells where the time went. */
export class WaitMeter {
  private readonly startMs = nowMs()
  private readonly startTicks = machineTicks()
  private last: Progress
  private isRestarted = false
  /** When each commit was first seen, and the records that had been committed until then. */
  private readonly commits: { seenMs: number; before: number }[] = []

  constructor(private readonly first: Progress) {
    this.last = first
  }

  note(progress: Progress): void {
    // A job that is being started again has no partitions yet.
    if (totalOf(progress) < totalOf(this.last)) return
    if (totalOf(progress) > totalOf(this.last)) this.commits.push(this.uncommittedNow())
    this.isRestarted ||= activities.some((one) => (progress.waits?.[one] ?? 0) < (this.last.waits?.[one] ?? 0))
    this.last = progress
  }

  finish(sourceBlockedMs: number, { startMs, records, lengthMs }: Schedule): Waits {
    const [from, to] = [this.first.waits, this.last.waits]
    const spent = from && to && !this.isRestarted && activities.map((one) => [one, Math.round(to[one] - from[one])])
    const ticks = machineTicks()
    const all = ticks.all - this.startTicks.all
    const uncommittedMs =
      lengthMs &&
      [...this.commits, this.uncommittedNow()].reduce(
        (most, { seenMs, before }) =>
          Math.max(most, Math.min(seenMs - startMs, lengthMs) - (lengthMs * before) / records),
        0,
      )
    return {
      elapsedMs: Math.round(nowMs() - this.startMs),
      processorMs: spent ? Object.fromEntries(spent) : null,
      sourceBlockedMs: Math.round(sourceBlockedMs),
      machineBusy: all > 0 ? Math.round(100 * (1 - (ticks.idle - this.startTicks.idle) / all)) / 100 : null,
      uncommittedMs: uncommittedMs && Math.round(uncommittedMs),
    }
  }

  private uncommittedNow(): { seenMs: number; before: number } {
    return { seenMs: nowMs(), before: totalOf(this.last) - totalOf(this.first) }
  }
}

const totalOf = ({ committed }: Progress): number => committed.reduce((sum, offset) => sum + offset, 0)

function machineTicks(): { idle: number; all: number } {
  const times = cpus().map((core) => core.times)
  return {
    idle: times.reduce((sum, { idle }) => sum + idle, 0),
    all: times.flatMap(Object.values).reduce((sum, ms) => sum + ms, 0),
  }
}
