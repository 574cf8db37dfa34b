export const costs = ['cpu', 'memory', 'latency'] as const
export type Cost = (typeof costs)[number]

/** What a pipeline must achieve. At least one of the three demands is set. */
export interface Goal {
  p99Ms: number | null
  /** Samples a second. */
  rate: number | null
  /** The most input, in time at the offered rate, that a crash may cause to be read again. */
  maxReplayMs: number | null
  /** Decides among the settings that meet the demands. */
  minimise: Cost
}

/** Latency and replay are measured against a schedule, which only a paced load or a search has. */
export function needsSchedule({ p99Ms, maxReplayMs, minimise }: Goal): boolean {
  return p99Ms !== null || maxReplayMs !== null || minimise === 'latency'
}
