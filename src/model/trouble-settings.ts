import type { Declaration } from './settings.ts'
import { count, duration, percent } from './units.ts'

const faults = ['none', 'kill-processor', 'kill-broker', 'pause-sink', 'flaky-sink'] as const
export type Fault = (typeof faults)[number]

/** What a pipeline is made to suffer. Each works alike for every processor. */
export interface TroubleSettings {
  fault: Fault
  pauseMs: number | null
  flakyPercent: number | null
  sinkRate: number | null
  poisonEvery: number | null
  rowWaitMs: number | null
  /** Null leaves it to the harness. */
  patienceMs: number | null
}

export const troubleDeclarations = {
  fault: {
    key: 'fault',
    title: 'Fault',
    meaning: 'What goes wrong during each trial',
    fallback: 'none',
    form: { choices: faults },
  },
  pause: {
    key: 'pauseMs',
    title: 'Pause',
    meaning: 'How long pause-sink stops the stores',
    fallback: 3000,
    form: { quantity: duration, least: 10, most: 60_000 },
    appliesTo: ({ fault }: TroubleSettings): boolean => fault === 'pause-sink',
  },
  flakyShare: {
    key: 'flakyPercent',
    title: 'Failing writes',
    meaning: 'The share of writes that flaky-sink fails',
    fallback: 5,
    form: { quantity: percent, least: 1, most: 90 },
    appliesTo: ({ fault }: TroubleSettings): boolean => fault === 'flaky-sink',
  },
  sinkRate: {
    key: 'sinkRate',
    unset: 'none',
    title: 'Store speed (rows/s)',
    meaning: 'Slows each store to this many rows a second',
    fallback: null,
    form: { quantity: count, least: 10, most: 1e9 },
  },
  poisonEvery: {
    key: 'poisonEvery',
    unset: 'none',
    title: 'Rows per poisonous row',
    meaning: 'Stores refuse every write that holds a row whose seq is a multiple of this',
    fallback: null,
    form: { quantity: count, least: 1, most: 1e9 },
  },
  rowWait: {
    key: 'rowWaitMs',
    unset: 'none',
    title: 'Wait per row',
    meaning: 'How long the cow classifier waits for each row, as if it asked a remote service',
    fallback: null,
    form: { quantity: duration, least: 1, most: 1000 },
  },
  patience: {
    key: 'patienceMs',
    title: 'Patience',
    meaning:
      'How long nothing may move before a trial is stalled. By default, 20 s and the waits that its settings explain',
    fallback: null,
    form: { quantity: duration, least: 1000, most: 86_400_000 },
  },
} as const satisfies Record<string, Declaration>
