// The two ends of stepwise backpressure. Nothing here does I/O or reads a clock.
import type { MechanismTuning } from '../../model/mechanism-settings.ts'

/** A sender's recent rate is taken over this many sensitivities. */
const RECENT = 4

/** A receiver's end: turns samples of its queue's length into a level of pressure. */
export class Pressure {
  level = 0
  private signalAtMs: number | undefined
  private lowSinceMs: number | undefined

  constructor(private readonly tuning: MechanismTuning) {}

  /** Gives true if the level has changed, so that the sender must be told. */
  sample(length: number, atMs: number): boolean {
    const { tuning, level } = this
    const { backpressureQueue: capacity, backpressureSensitivityMs: sensitivityMs } = tuning
    const highMark = (capacity * tuning.backpressureLoadPercent) / 100
    if (length > highMark) this.signalAtMs ??= atMs + sensitivityMs
    if (this.signalAtMs !== undefined && atMs >= this.signalAtMs) {
      this.signalAtMs = undefined
      if (length > highMark && level < tuning.backpressureLevels) this.level++
    }
    this.lowSinceMs = length < capacity - highMark ? (this.lowSinceMs ?? atMs) : undefined
    if (level > 0 && atMs - (this.lowSinceMs ?? atMs) >= tuning.backpressureHold * sensitivityMs) {
      this.level--
      this.lowSinceMs = atMs
    }
    return this.level !== level
  }
}

/** A sender's end: a token bucket, whose rate each level cuts by one step. */
export class Throttle {
  /** How many may be sent now. It is negative while a piece that could not be cut is paid off. */
  allowance = Number.POSITIVE_INFINITY
  private level = 0
  private baseRate = 0
  private sent = 0
  private readonly recent: { atMs: number; sent: number }[] = []

  constructor(private readonly tuning: MechanismTuning) {}

  /** A second. */
  get rate(): number {
    const { backpressureMinRate, backpressureStepPercent } = this.tuning
    if (this.level === 0) return Number.POSITIVE_INFINITY
    return Math.max(backpressureMinRate, this.baseRate * (backpressureStepPercent / 100) ** this.level)
  }

  spend(count: number): void {
    this.sent += count
    this.allowance -= count
  }

  /** Adds what has been earned since the last call. */
  advance(atMs: number): void {
    const { recent, rate } = this
    const { backpressureSensitivityMs: sensitivityMs } = this.tuning
    const earned = (rate * (atMs - (recent.at(-1)?.atMs ?? atMs))) / 1000
    if (this.level > 0) this.allowance = Math.min(this.allowance + earned, Math.max(1, (rate * sensitivityMs) / 1000))
    recent.push({ atMs, sent: this.sent })
    while ((recent[1]?.atMs ?? atMs) <= atMs - RECENT * sensitivityMs) recent.shift()
  }

  /** A signal carries the level itself, so a repeat changes nothing. */
  obey(level: number): void {
    if (level === 0) this.allowance = Number.POSITIVE_INFINITY
    else if (this.level === 0) {
      const [first, last] = [this.recent[0], this.recent.at(-1)]
      this.baseRate =
        first && last && last.atMs > first.atMs ? (1000 * (last.sent - first.sent)) / (last.atMs - first.atMs) : 0
      this.allowance = 0
    }
    this.level = level
  }
}
