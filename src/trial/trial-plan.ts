import type { PreparedInput } from '../inputs/prepared-input.ts'
import type { Load } from '../model/load.ts'
import type { Settings } from '../model/settings.ts'
import type { Workload } from '../model/workload.ts'

/** For a processor's job. */
export const START_TIMEOUT_MS = 180_000

export interface TrialPlan {
  /** Of its topic, group and places. */
  name: string
  settings: Settings
  workload: Workload
  input: PreparedInput
  load: Load
  commitPhase: number
  /** How long nothing may move before the trial is stalled. */
  patienceMs: number
}

export type TrialEvent =
  | 'canary visible'
  | 'topic filled'
  | 'load starts'
  | Settings['fault']
  | 'fault undone'
  | 'last row visible'
  | 'stalled'
  | 'rows checked'

/** Notes that something happened just now. */
export type Mark = (event: TrialEvent) => void
