// When to replace the program's instances. Nothing here does I/O or reads a clock.
import type { MechanismTuning } from '../../model/mechanism-settings.ts'

/** Takes the oldest count first. The weights rise evenly towards the latest, and average 1. */
export function dispersionOf(counts: readonly number[]): { mean: number; dispersion: number } {
  const n = counts.length
  const mean = counts.reduce((sum, count) => sum + count, 0) / n
  const weighted = counts.reduce((sum, count, index) => sum + 2 * (index + 1) * (count - mean) ** 2, 0)
  return { mean, dispersion: weighted / (n * (n + 1)) }
}

/** The paper's rule, for one set of instances: its successor starts with no history. */
export class DispersionRule {
  private readonly counts: number[] = []

  constructor(
    private readonly tuning: MechanismTuning,
    private readonly instances: number,
    private readonly partitions: number,
  ) {}

  /** Takes the late records of a window that has ended, and gives the number of instances that should run. */
  afterWindow(late: number): number {
    const { counts, instances } = this
    const { scalingHistory, scalingThreshold, scalingMax, scalingMeanLimit } = this.tuning
    if (counts.push(late) > scalingHistory) counts.shift()
    if (counts.length < scalingHistory) return instances
    const { mean, dispersion } = dispersionOf(counts)
    const isUnstable = dispersion > scalingThreshold
    if ((isUnstable && late > mean) || (scalingMeanLimit !== null && mean > scalingMeanLimit))
      return Math.max(instances, Math.min(2 * instances, scalingMax, this.partitions))
    return isUnstable && late < mean ? Math.ceil(instances / 2) : instances
  }
}

/** Counts one partition's records that are settled longer than the timeout after they became known. */
export class LateCounter {
  private readonly known: { atMs: number; end: number }[] = []
  private overdueEnd = 0

  constructor(
    private readonly timeoutMs: number,
    private settled: number,
  ) {}

  /** Takes the partition's end and its settled offset. Gives the late records since the last sample. */
  sample(end: number, settled: number, atMs: number): number {
    const { known } = this
    // Only what was overdue at the last sample is sure to have been late.
    const late = Math.max(0, Math.min(settled, this.overdueEnd) - this.settled)
    this.settled = settled
    if (end > (known.at(-1)?.end ?? this.overdueEnd)) known.push({ atMs, end })
    for (let first = known[0]; first && atMs - first.atMs >= this.timeoutMs; first = known[0]) {
      this.overdueEnd = first.end
      known.shift()
    }
    return late
  }
}
