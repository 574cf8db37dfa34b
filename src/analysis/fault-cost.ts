import type { Trial } from '../model/trial.ts'
import { type Estimate, estimateMean } from './estimate.ts'
import type { PointResult } from './point-result.ts'

/** Means over a point's sound trials. */
export interface FaultCost {
  recoveryMs: Estimate | null
  /** False if a load ended before its pipeline had caught up, which makes the recovery time a lower bound. */
  caughtUp: boolean
  replayed: Estimate | null
  duplicated: Estimate | null
}

export const hasFault = ({ point }: PointResult): boolean => (point.settings.fault ?? 'none') !== 'none'

export function meanOver(trials: readonly Trial[], pick: (trial: Trial) => number | null | undefined): Estimate | null {
  const values = trials.flatMap((trial) => pick(trial) ?? [])
  return values.length > 0 ? estimateMean(values) : null
}

export function faultCostOf({ sound }: PointResult): FaultCost {
  return {
    recoveryMs: meanOver(sound, ({ recoveryMs }) => recoveryMs),
    caughtUp: sound.every(({ fault }) => fault?.caughtUp !== false),
    replayed: meanOver(sound, ({ replayed }) => replayed),
    duplicated: meanOver(sound, ({ rows }) => rows?.duplicated),
  }
}
