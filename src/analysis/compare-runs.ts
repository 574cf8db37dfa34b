import type { Axis } from '../model/scenario.ts'
import type { Analysis } from './analyse-run.ts'
import { valueAt } from './axes.ts'
import { type Change, defaultTolerance, judgeChange, type Tolerance } from './change.ts'
import { isContender, isFlawed, isUnchecked, type PointResult, troubleOf } from './point-result.ts'
import { type Difference, differencesBetween } from './run-differences.ts'
import { ALPHA } from './student.ts'

export interface PointChange extends Omit<Change, 'verdict'> {
  name: string
  base: PointResult
  fresh: PointResult
  verdict: Change['verdict'] | 'newly incorrect'
  /** What the figures do not say. */
  note: string | null
}

export interface RunComparison {
  outcome: 'pass' | 'regression' | 'cannot tell'
  base: Analysis
  fresh: Analysis
  tolerance: Tolerance
  /** The axes that either run sweeps. */
  axes: Axis[]
  points: PointChange[]
  /** The names of the points that have no match. */
  onlyIn: { base: string[]; fresh: string[] }
  differences: Difference[]
}

/** Matches points by the axes that either run sweeps, so that a change of a fixed setting can be what is judged. */
export function compareRuns(base: Analysis, fresh: Analysis, tolerance: Tolerance = defaultTolerance): RunComparison {
  const axes = [...Map.groupBy([...base.axes.all, ...fresh.axes.all], ({ key }) => key).values()].map(
    ([first]) => first,
  )
  const keyOf = ({ point, metric }: PointResult): string =>
    JSON.stringify([metric.key, axes.map(({ key }) => valueAt(point, key))])
  const nameIn = (run: Analysis, { point }: PointResult): string => run.axes.describe(point, axes) || 'the only point'
  const earlier = new Map(base.results.map((result) => [keyOf(result), result]))
  const pairs = fresh.results.flatMap((result) => {
    const match = earlier.get(keyOf(result))
    return match && !(match.plan?.skipped && result.plan?.skipped) ? { base: match, fresh: result } : []
  })
  // One point is enough to fail the gate, so each gets a share of the chance of error.
  const judge = (before: PointResult, after: PointResult): Pick<PointChange, 'verdict' | 'ratio' | 'note'> => {
    if (!isContender(before) || !isContender(after)) return { ...changeOfStatus(before, after), ratio: null }
    const change = judgeChange(before.score, after.score, tolerance, ALPHA / pairs.length)
    const note = change.verdict === 'cannot tell' ? 'too few repeats' : isUnchecked(after) ? 'rows unchecked' : null
    return { ...change, note }
  }
  const points = pairs.map((pair) => ({ ...pair, name: nameIn(fresh, pair.fresh), ...judge(pair.base, pair.fresh) }))
  const paired = new Set(pairs.flatMap(Object.values))
  const unmatched = (run: Analysis): PointResult[] =>
    run.results.filter((result) => !paired.has(result) && !result.plan?.skipped)
  const namesIn = (run: Analysis): string[] => unmatched(run).map((result) => nameIn(run, result))
  return {
    outcome: outcomeOf(points),
    ...{ base, fresh, tolerance, axes, points },
    onlyIn: { base: namesIn(base), fresh: namesIn(fresh) },
    differences: differencesBetween(base, fresh, axes),
  }
}

function changeOfStatus(before: PointResult, after: PointResult): Pick<PointChange, 'verdict' | 'note'> {
  const isIncorrect = ({ bad }: PointResult): boolean => bad.some(({ status }) => status === 'incorrect')
  const isBroken = (result: PointResult): boolean => isFlawed(result) || Boolean(result.plan?.skipped)
  const note = `was ${troubleOf(before) ?? 'ok'}, is ${troubleOf(after) ?? 'ok'}`
  if (isIncorrect(after) && !isIncorrect(before)) return { verdict: 'newly incorrect', note }
  if (isContender(before) && isBroken(after)) return { verdict: 'worse', note }
  if (isBroken(before) && isContender(after)) return { verdict: 'better', note }
  return { verdict: isBroken(before) && isBroken(after) ? 'no detectable change' : 'cannot tell', note }
}

function outcomeOf(points: readonly PointChange[]): RunComparison['outcome'] {
  if (points.some(({ verdict }) => verdict === 'worse' || verdict === 'newly incorrect')) return 'regression'
  // Two runs in which nothing worked have shown nothing.
  const isTold = points.some(({ fresh }) => isContender(fresh))
  return isTold && points.every(({ verdict }) => verdict !== 'cannot tell') ? 'pass' : 'cannot tell'
}
