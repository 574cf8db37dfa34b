import type { PointPlan } from '../model/run.ts'
import type { Point } from '../model/scenario.ts'
import { isTimed, type Trial, type TrialDetail, type Warning } from '../model/trial.ts'
import type { Score } from './compare.ts'
import { logOfMs } from './estimate.ts'
import { type Metric, metricOf, metrics } from './metric.ts'
import { finishedSearches, isSustained, type SearchResult, searchScore, summariseSearch } from './search-result.ts'
import { headlineMs, latencyTimings, processingTimings, type Timings } from './timing.ts'

/** All that a run knows of one point. */
export interface PointResult {
  point: Point
  plan: PointPlan | null
  metric: Metric
  /** Its trials that are `ok`, `unchecked` or `partial`. Only these give figures. A search is its highest sustained probe. */
  sound: Trial[]
  /** Its other trials. One is enough to keep it from winning. A probe that was only overloaded is not among them. */
  bad: Trial[]
  timings: Timings | null
  search: SearchResult | null
  score: Score | null
  warnings: Warning[]
}

/** A point that may be compared with others. */
export type Contender = PointResult & { score: Score }

export function isContender(result: PointResult): result is Contender {
  return result.score !== null && !isFlawed(result)
}

/** A `partial` trial gives figures, but they leave rows out, so they are compared with no others. */
export const flawedTrials = ({ bad, sound }: PointResult): Trial[] => [
  ...bad,
  ...sound.filter(({ status }) => status === 'partial'),
]
export const isFlawed = (result: PointResult): boolean => flawedTrials(result).length > 0

export const isSound = ({ status }: Trial): boolean => isTimed(status)
export const isUnchecked = ({ sound }: PointResult): boolean => sound.some(({ status }) => status === 'unchecked')
export const trialsOf = ({ search, sound, bad }: PointResult): Trial[] => search?.probes ?? [...bad, ...sound]

const warningsOf = (trials: readonly Trial[]): Warning[] => [...new Set(trials.flatMap((trial) => trial.warnings))]

export async function summarisePoint(
  point: Point,
  plan: PointPlan | null,
  trials: readonly Trial[],
  detailOf: (trial: Trial) => Promise<TrialDetail>,
): Promise<PointResult> {
  const metric = metricOf(point.settings)
  const blank = { point, plan, metric, timings: null, search: null, score: null }
  if (metric === metrics.rate) {
    const search = summariseSearch(trials)
    const sound = finishedSearches(search).flatMap((probes) => probes.findLast(isSustained) ?? probes.slice(0, 1))
    const bad = trials.filter(({ probe }) => probe?.verdict === 'broken')
    return { ...blank, sound, bad, warnings: warningsOf(sound), search, score: searchScore(search) }
  }
  const sound = trials.filter(isSound)
  const result = { ...blank, sound, bad: trials.filter((trial) => !isSound(trial)), warnings: warningsOf(trials) }
  if (sound.length === 0) return result
  const timings =
    metric === metrics.latency
      ? latencyTimings(sound, await Promise.all(sound.map(detailOf)))
      : processingTimings(sound)
  const logByRound: number[] = []
  for (const trial of sound) logByRound[trial.repeat] = logOfMs(headlineMs(trial))
  const resolution = Math.max(...sound.map((trial) => trial.resolutionMs ?? 0))
  return { ...result, timings, score: { ...timings.pipeline.headline, metric, logByRound, resolution, isFloor: false } }
}

/** Why a point is no contender, in a word or two. */
export function troubleOf(result: PointResult): string | null {
  const { plan, sound, search } = result
  if (isFlawed(result)) return [...new Set(flawedTrials(result).map(({ status }) => status))].join(', ')
  if (sound.length > 0) return null
  if (search?.probes.length) return 'unfinished'
  return plan?.skipped ? 'skipped' : 'not run'
}
