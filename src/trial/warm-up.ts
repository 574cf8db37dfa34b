import type { Load } from '../model/load.ts'
import { plainMechanisms } from '../model/mechanism-settings.ts'
import type { Scenario } from '../model/scenario.ts'
import { defaultSettings, type Settings } from '../model/settings.ts'
import { processors } from '../processors/processors.ts'

const BURST_SAMPLES = 300_000
const LEAST_AUTO = 4
export const MOST_AUTO = 30
const LEVEL_SHARE = 0.9
const COMPILER_SHARE = 0.05
const PACED = { rate: 40_000, durationMs: 1500 }

export interface WarmUp {
  settings: Settings
  load: Load
}

/**
 * Unrecorded trials that take the JIT through both paths, by turns: large batches at full speed, and small ones on a
 * schedule. Whatever would only make them wait is left at its default.
 */
export function warmUpFor(measured: Settings, index: number): WarmUp {
  const settings: Settings = {
    ...measured,
    commitPeriodMs: 200,
    maxUncommitted: measured.maxUncommitted && defaultSettings.maxUncommitted,
    kafkaBufferBytes: null,
    fault: 'none',
    sinkRate: null,
    poisonEvery: null,
    rowWaitMs: null,
    patienceMs: null,
    ...(measured.processor === 'adapter' && plainMechanisms),
    shape: null,
    leadInMs: null,
  }
  const burst = {
    settings: { ...settings, load: 'replay', rate: null, durationMs: null },
    load: { samples: BURST_SAMPLES * processors[measured.processor].warmUpFactor, rate: null },
  } as const
  const paced = {
    settings: { ...settings, load: 'paced', ...PACED },
    load: { samples: (PACED.rate * PACED.durationMs) / 1000, rate: PACED.rate },
  } as const
  return index % 2 === 0 ? burst : paced
}

/** The CPU time of one warm-up while its clock ran, and the part of it that the JVMs' compilers took. */
export interface WarmUpCost {
  cpuSeconds: number
  compilerSeconds: number
}

/** `auto` goes on while either kind still gets cheaper, or the compilers are still at work. */
export function needsWarmUp(wanted: Scenario['warmUps'], costs: readonly WarmUpCost[]): boolean {
  if (wanted !== 'auto') return costs.length < wanted
  if (costs.length < LEAST_AUTO || costs.length % 2 === 1) return true
  const latest = costs.slice(-2)
  // Against the cheapest so far, since on a noisy machine one trial is often cheaper than the one before.
  const isFalling = latest.some(({ cpuSeconds }, kind) =>
    costs.slice(0, -2).every((earlier, index) => index % 2 !== kind || cpuSeconds < LEVEL_SHARE * earlier.cpuSeconds),
  )
  const sumOf = (part: keyof WarmUpCost): number => latest.reduce((sum, cost) => sum + cost[part], 0)
  // While a compiler works through its queue, trials cost the same for a long time, and far more than they will.
  const isCompiling = sumOf('compilerSeconds') > COMPILER_SHARE * sumOf('cpuSeconds')
  return costs.length < MOST_AUTO && (isFalling || isCompiling)
}
