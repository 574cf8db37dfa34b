import type { JobProgress } from '../model/job.ts'
import { nowMs } from '../model/time.ts'
import type { Gauges } from '../model/trial.ts'

const MOST_READINGS = 400

/** Keeps what a job says of itself over time. It thins its readings, so a long trial stores no more than a short one. */
export class GaugeRecorder {
  private readings: { atMs: number; values: Record<string, number> }[] = []
  private gapMs = 50

  note({ committed, gauges }: JobProgress): void {
    const atMs = nowMs()
    if (atMs - (this.readings.at(-1)?.atMs ?? 0) < this.gapMs) return
    // Each partition's first record is the canary. A job that has just started again knows no commit yet.
    const records = committed.reduce((sum, offset) => sum + Math.max(0, offset - 1), 0)
    const earlier = this.readings.at(-1)?.values['Committed records'] ?? 0
    this.readings.push({ atMs, values: { ...gauges, 'Committed records': Math.max(records, earlier) } })
    if (this.readings.length < MOST_READINGS) return
    this.readings = this.readings.filter((_, index) => index % 2 === 1)
    this.gapMs = (atMs - (this.readings[0]?.atMs ?? 0)) / this.readings.length
  }

  gauges(startMs: number): Gauges {
    const { readings } = this
    const titles = new Set(readings.flatMap(({ values }) => Object.keys(values)))
    return {
      atMs: readings.map(({ atMs }) => Math.max(0, Math.round(atMs - startMs))),
      values: Object.fromEntries(
        [...titles].map((title) => [title, readings.map(({ values }) => values[title] ?? null)]),
      ),
    }
  }
}
