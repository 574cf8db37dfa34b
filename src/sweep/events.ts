import type { Point } from '../model/scenario.ts'
import type { Trial } from '../model/trial.ts'
import type { InputSummary } from '../model/workload.ts'
import type { TrialSpec } from './order.ts'

/** All that a run tells of itself as it goes. */
export type RunEvent =
  | { type: 'activity'; text: string }
  | {
      type: 'planned'
      input: InputSummary
      /** Those still to run, in order, each with the sizes of the warm-ups that may come before it. */
      trials: (TrialSpec & { estimateMs: number; warmUpSamples: number[] })[]
      finishedBefore: number
      skipped: { point: Point; reason: string }[]
    }
  /** From here on, the run can be resumed from this folder. */
  | { type: 'stored'; directory: string }
  | { type: 'trial-started'; spec: TrialSpec }
  /** Its servers are up and warm. */
  | { type: 'trial-measuring' }
  /** A search counts as one trial, which finishes with its last probe. */
  | { type: 'probe-finished'; trial: Trial }
  | { type: 'trial-finished'; trial: Trial; remainingMs: number }
