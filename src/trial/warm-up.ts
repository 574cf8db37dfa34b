import type { Load } from '../model/load.ts'
import { defaultSettings, type Settings } from '../model/settings.ts'
import { processors } from '../processors/processors.ts'

const BURST_SAMPLES = 300_000
const PACED = { rate: 40_000, durationMs: 1500 }

/**
 * Unrecorded trials that take the JIT through both paths, by turns: large batches at full speed, and small ones on a
 * schedule. Whatever would only make them wait is left at its default.
 */
export function warmUpsFor(measured: Settings, count: number): { settings: Settings; load: Load }[] {
  const settings: Settings = {
    ...measured,
    commitPeriodMs: 200,
    maxUncommitted: measured.maxUncommitted && defaultSettings.maxUncommitted,
    kafkaBufferBytes: null,
    fault: 'none',
  }
  const burst = {
    settings: { ...settings, load: 'replay', rate: null, durationMs: null },
    load: { samples: BURST_SAMPLES * processors[measured.processor].warmUpFactor, rate: null },
  } as const
  const paced = {
    settings: { ...settings, load: 'paced', ...PACED },
    load: { samples: (PACED.rate * PACED.durationMs) / 1000, rate: PACED.rate },
  } as const
  return Array.from({ length: count }, (_, index) => (index % 2 === 0 ? burst : paced))
}
