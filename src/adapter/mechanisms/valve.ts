import type { MechanismTuning } from '../../model/mechanism-settings.ts'
import { nowMs } from '../../model/time.ts'
import { Wakeup } from '../../model/wakeup.ts'
import { Pressure, Throttle } from './pressure.ts'

const SAMPLES_PER_SENSITIVITY = 10

export interface ValveContext {
  options: MechanismTuning
  counts: { signals: number }
  /** The valve works until this aborts. */
  signal: AbortSignal
}

/** Stepwise backpressure on one link: it watches a queue, and slows whoever fills it. */
export class Valve {
  private readonly pressure: Pressure
  private readonly throttle: Throttle
  private readonly samples = new Wakeup()

  constructor(
    lengthOf: () => number,
    private readonly context: ValveContext,
  ) {
    const { options, counts, signal } = context
    this.pressure = new Pressure(options)
    this.throttle = new Throttle(options)
    const timer = setInterval(() => {
      if (signal.aborted) return clearInterval(timer)
      const atMs = nowMs()
      this.throttle.advance(atMs)
      if (this.pressure.sample(lengthOf(), atMs)) {
        this.throttle.obey(this.pressure.level)
        counts.signals++
      }
      this.samples.wake()
    }, options.backpressureSensitivityMs / SAMPLES_PER_SENSITIVITY).unref()
  }

  get level(): number {
    return this.pressure.level
  }

  get isShut(): boolean {
    return this.throttle.allowance < 1
  }

  /** Resolves once the sender may go on, with how many it may send. */
  async open(): Promise<number> {
    const { throttle, context } = this
    await this.samples.until(() => !this.isShut, context.signal)
    return Math.min(Math.floor(throttle.allowance), context.options.backpressureQueue)
  }

  spend(count: number): void {
    this.throttle.spend(count)
  }
}
