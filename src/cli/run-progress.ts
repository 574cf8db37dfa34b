import { describePoint, type Scenario } from '../model/scenario.ts'
import { nowMs } from '../model/time.ts'
import { isTimed, type Trial } from '../model/trial.ts'
import { formatCount, formatDuration } from '../model/units.ts'
import type { RunEvent } from '../sweep/events.ts'
import { StatusLine } from './status-line.ts'

const BAR_WIDTH = 20

/** Shows a run's events on stderr. */
export class RunProgress implements Disposable {
  private readonly line = new StatusLine()
  private readonly ticker = setInterval(() => this.drawBar(), 500)
  private total = 0
  private done = 0
  private trial = ''
  private activity = ''
  private estimateMs = 0
  private endMs = 0

  constructor(private readonly scenario: Scenario) {}

  show(event: RunEvent): void {
    if (event.type === 'planned') this.showPlan(event)
    // The estimate leaves out the fetching of jars, which ends here.
    if (event.type === 'stored') this.endMs = nowMs() + this.estimateMs
    if (event.type === 'activity') {
      this.activity = event.text
      if (!this.trial || !this.line.isLive) this.line.show(event.text)
    }
    if (event.type === 'trial-started')
      this.trial = `${describePoint(this.scenario, event.spec.point)}, repeat ${event.spec.repeat}`
    if (event.type === 'trial-measuring') this.activity = ''
    if (event.type === 'probe-finished' && !this.line.isLive) {
      const { settings, probe } = event.trial
      this.line.log(`  ${formatCount(settings.rate ?? 0)} a second: ${probe?.verdict}`)
    }
    if (event.type === 'trial-finished') {
      this.done++
      this.endMs = nowMs() + event.remainingMs
      const text = `[${this.done}/${this.total}] ${this.trial}: ${describeResult(event.trial)}`
      if (!isTimed(event.trial.status)) this.line.log(text)
      else if (!this.line.isLive) this.line.log(`${text}${this.done < this.total ? ` (${this.timeLeft()})` : ''}`)
    }
    this.drawBar()
  }

  [Symbol.dispose](): void {
    clearInterval(this.ticker)
    this.line[Symbol.dispose]()
  }

  private showPlan({ input, trials, finishedBefore, skipped }: RunEvent & { type: 'planned' }): void {
    const estimateMs = trials.reduce((sum, trial) => sum + trial.estimateMs, 0)
    this.total = trials.length
    this.estimateMs = estimateMs
    for (const note of [`Input: ${input.description}`, ...input.notes]) this.line.log(note)
    for (const { point, reason } of skipped) this.line.log(`Skipped ${describePoint(this.scenario, point)}. ${reason}`)
    const before = finishedBefore > 0 ? ` (${formatCount(finishedBefore)} already done)` : ''
    const count = `${formatCount(trials.length)} ${trials.length === 1 ? 'trial' : 'trials'}`
    this.line.log(`${this.scenario.name}: ${count} to run${before}, estimated at ${roughly(estimateMs)}.`)
  }

  private drawBar(): void {
    if (!this.line.isLive || !this.trial) return
    const bar = '█'.repeat(Math.floor((BAR_WIDTH * this.done) / this.total)).padEnd(BAR_WIDTH, '░')
    this.line.show(`${bar} ${this.done}/${this.total}  ${this.timeLeft()}  ${this.activity || this.trial}`)
  }

  private timeLeft(): string {
    return `${roughly(Math.max(1000, this.endMs - nowMs()))} left`
  }
}

export function roughly(ms: number): string {
  const seconds = Math.round(ms / 1000)
  const minutes = Math.round(seconds / 60)
  if (seconds < 120) return `${seconds} s`
  return minutes < 90 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`
}

function describeResult({ status, reason, processingMs, latencyMs, recoveryMs, probe, rows }: Trial): string {
  if (probe?.bracket) {
    const { low, high } = probe.bracket
    return `${formatCount(low)} ${high === null ? 'or more' : `to ${formatCount(high)}`} samples a second`
  }
  if (!isTimed(status)) return `${status}. ${reason}`
  const time = latencyMs ? `p99 ${formatDuration(latencyMs.p99)}` : formatDuration(processingMs ?? 0)
  if (status === 'partial') return `partial, with ${formatCount(rows?.dead ?? 0)} dead rows: ${time}`
  return recoveryMs === null ? time : `${time}, recovered in ${formatDuration(recoveryMs)}`
}
