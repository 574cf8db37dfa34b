import type { Settings } from './settings.ts'

const RAMP_STEPS = 50
const PEAK_FACTOR = 4
const LEAD_IN_SHARE = 0.25

export interface Step {
  ms: number
  /** Samples a second. */
  rate: number
}

/** Samples a second: one rate, or steps that start again when they end. */
export type Pace = number | readonly Step[]

/** How much a trial sends, and when. */
export interface Load {
  /** Sending ends with the first record from this sample on that completes a row. */
  samples: number
  /** The mean samples a second, or null for as fast as Kafka takes them. */
  rate: number | null
  /** Present if the rate varies. */
  steps?: readonly Step[]
  /** Rows that are due before this time have no latency. */
  leadInMs?: number
}

export function loadOf(settings: Settings, lapSamples: number): Load {
  const { rate, durationMs, leadInMs } = settings
  if (!rate || !durationMs) return { rate: null, samples: lapSamples }
  const steps = stepsOf(settings, rate, durationMs)
  const samples = Math.ceil(samplesDueBy(durationMs, steps))
  if (!leadInMs) return steps.length === 1 ? { rate, samples } : { rate: (samples * 1000) / durationMs, samples, steps }
  const leadIn = { ms: leadInMs, rate: rate * LEAD_IN_SHARE }
  const total = samples + Math.ceil(samplesIn(leadIn))
  // The load ends on a row, a little after its duration, and must not fall back to the lead-in there.
  const all = [leadIn, ...steps, ...steps]
  return { rate: (total * 1000) / (leadInMs + durationMs), samples: total, steps: all, leadInMs }
}

/** Steps that last the whole duration. */
function stepsOf({ shape, peakRate, shapePeriodMs }: Settings, rate: number, durationMs: number): Step[] {
  const peak = peakRate ?? PEAK_FACTOR * rate
  if (shape === 'burst') {
    const burstMs = Math.min(shapePeriodMs ?? durationMs / 5, 0.8 * durationMs)
    const afterMs = 0.8 * durationMs - burstMs
    return [
      { ms: durationMs / 5, rate },
      { ms: burstMs, rate: peak },
      { ms: afterMs, rate },
    ]
  }
  if (shape === 'ramp') {
    const rateAt = (step: number): number => rate + ((peak - rate) * (step + 0.5)) / RAMP_STEPS
    return Array.from({ length: RAMP_STEPS }, (_, step) => ({ ms: durationMs / RAMP_STEPS, rate: rateAt(step) }))
  }
  if (shape === 'square') {
    const ms = (shapePeriodMs ?? durationMs / 2) / 2
    return Array.from({ length: Math.ceil(durationMs / ms) }, (_, step) => ({ ms, rate: step % 2 ? peak : rate }))
  }
  return [{ ms: durationMs, rate }]
}

/** Null if the load has no schedule. */
export function paceOf({ rate, steps }: Load): Pace | null {
  return steps ?? rate
}

const samplesIn = ({ ms, rate }: Step): number => (ms * rate) / 1000

function samplesDueBy(atMs: number, steps: readonly Step[]): number {
  let leftMs = atMs
  let samples = 0
  for (const { ms, rate } of steps) {
    samples += samplesIn({ ms: Math.max(0, Math.min(ms, leftMs)), rate })
    leftMs -= ms
  }
  return samples
}

/** The schedule: the time from the start of the clock at which a sample is due. */
export function dueAfterMs(sample: number, pace: Pace): number {
  if (typeof pace === 'number') return (sample * 1000) / pace
  let left = sample
  let atMs = 0
  for (;;) {
    for (const step of pace) {
      const samples = samplesIn(step)
      if (left <= samples) return atMs + (left * 1000) / step.rate
      left -= samples
      atMs += step.ms
    }
  }
}

/** A source that is still behind its schedule by then stops early, and the trial says that the source limited it. */
export function cutOffAfterMs(samples: number, pace: Pace): number {
  return 1.25 * dueAfterMs(samples, pace) + 3000
}
