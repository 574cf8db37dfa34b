import { nowMs } from '../../model/time.ts'
import { type Activity, type ActivityMs, activities } from '../../model/waits.ts'

const SAMPLE_MS = 5
// A timer is this late even on an idle machine.
const SLACK_MS = 2

/** Adds up the time in each activity, by sampling. */
export class ActivityClock implements Disposable {
  readonly totals = Object.fromEntries(activities.map((activity) => [activity, 0])) as ActivityMs
  private readonly timer: NodeJS.Timeout

  constructor(activityNow: () => Activity) {
    let lastMs = nowMs()
    this.timer = setInterval(() => {
      const elapsedMs = nowMs() - lastMs
      lastMs += elapsedMs
      const activity = activityNow()
      // A late timer shows that the adapter itself was at work.
      const busyMs = activity === 'sinkFull' ? 0 : Math.max(0, elapsedMs - SAMPLE_MS - SLACK_MS)
      this.totals.working += busyMs
      this.totals[activity] += elapsedMs - busyMs
    }, SAMPLE_MS)
  }

  [Symbol.dispose](): void {
    clearInterval(this.timer)
  }
}
