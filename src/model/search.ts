import type { Trial } from './trial.ts'

/** A probe cannot tell a backlog that grows by less than this share of the rate from none. */
export const LEAST_GROWTH = 0.01
/** A search ends when its lowest failed rate is within this factor of its highest sustained one. */
export const SEARCH_PRECISION = 1.05
const MARGIN = 2 * LEAST_GROWTH

/**
 * - `sustained`: the backlog did not grow, and p99 met the target.
 * - `backlog`: the backlog grew, or the trial stalled or ran out of memory.
 * - `latency`: the backlog did not grow, and p99 missed the target.
 * - `unsettled`: p99 missed the target while the backlog of a slow start was still shrinking.
 * - `source`: the source could not offer the rate.
 * - `broken`: the trial failed or was incorrect, which ends the search with no answer.
 */
export type ProbeVerdict = 'sustained' | 'backlog' | 'latency' | 'unsettled' | 'source' | 'broken'

export interface Probe {
  /** From 1, within its search. */
  step: number
  verdict: ProbeVerdict
  /** The trial's `backlogGrowth`, or what the commit limit makes certain if that is more. */
  growth: number | null
  /** Set on the last probe of a search that has an answer. */
  bracket: Bracket | null
}

/** The highest sustainable rate lies between these, in samples a second. */
export interface Bracket {
  /** 0 if no rate was sustained. */
  low: number
  /** Null if the source gave out first, so that `low` is all that is known. */
  high: number | null
  /** What went wrong above it. */
  limit: 'backlog' | 'latency' | 'source'
}

/** Widens two probed rates by what a probe cannot tell apart. */
export function bracketOf(sustained: number, failed: number, limit: Bracket['limit']): Bracket {
  const low = Math.floor(sustained * (1 - MARGIN))
  return { low, high: limit === 'source' ? null : Math.ceil(failed * (1 + MARGIN)), limit }
}

/** The answer of each finished search among one point's trials. */
export function bracketsIn(trials: readonly Pick<Trial, 'repeat' | 'probe'>[]): (Bracket & { repeat: number })[] {
  return trials.flatMap(({ repeat, probe }) => (probe?.bracket ? [{ ...probe.bracket, repeat }] : []))
}
