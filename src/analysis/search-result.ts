import { type Bracket, bracketsIn } from '../model/search.ts'
import type { Trial } from '../model/trial.ts'
import { formatCount } from '../model/units.ts'
import type { Score } from './compare.ts'
import { estimateMean, logOfMs } from './estimate.ts'
import { metrics } from './metric.ts'

/** A point's searches. A search, and never a probe, is the independent unit. */
export interface SearchResult {
  /** Of every search, finished or not. */
  probes: Trial[]
  brackets: (Bracket & { repeat: number })[]
  /** Holds every search's bracket. Null until one has finished. */
  span: Pick<Bracket, 'low' | 'high'> | null
}

export const rateOf = ({ settings }: Trial): number => settings.rate ?? 0
export const isSustained = ({ probe }: Trial): boolean => probe?.verdict === 'sustained'

export function summariseSearch(probes: readonly Trial[]): SearchResult {
  const brackets = bracketsIn(probes)
  return { probes: [...probes], brackets, span: brackets.length > 0 ? bracketAround(brackets) : null }
}

export function bracketAround(brackets: readonly Bracket[]): Pick<Bracket, 'low' | 'high'> {
  const high = Math.max(...brackets.map((bracket) => bracket.high ?? Number.POSITIVE_INFINITY))
  return { low: Math.min(...brackets.map(({ low }) => low)), high: Number.isFinite(high) ? high : null }
}

/** The probes of each finished search, from the lowest rate up. */
export function finishedSearches({ probes, brackets }: SearchResult): Trial[][] {
  const byRepeat = Map.groupBy(probes, ({ repeat }) => repeat)
  return brackets.map(({ repeat }) => byRepeat.get(repeat)?.toSorted((a, b) => rateOf(a) - rateOf(b)) ?? [])
}

/** The low end of a bracket is the rate that was shown to hold. */
export function searchScore({ brackets, span }: SearchResult): Score | null {
  if (!span) return null
  const logByRound: number[] = []
  for (const { repeat, low } of brackets) logByRound[repeat] = logOfMs(low)
  const resolution = Math.max(...brackets.map(({ low, high }) => ((high ?? low) - low) / 2))
  const estimate = estimateMean(brackets.map(({ low }) => low))
  return { ...estimate, metric: metrics.rate, logByRound, resolution, isFloor: span.high === null }
}

export function formatBracket({ low, high }: Pick<Bracket, 'low' | 'high'>): string {
  if (high === null) return `at least ${formatCount(low)}`
  return low === 0 ? `under ${formatCount(high)}` : `${formatCount(low)} to ${formatCount(high)}`
}
