import { blurOf, type Ratio, type Score } from './compare.ts'
import { ALPHA, Sample } from './student.ts'

/** A change counts only past the larger of the two. `ms` does not apply to a rate. */
export interface Tolerance {
  share: number
  ms: number
}

export const defaultTolerance: Tolerance = { share: 0.1, ms: 50 }

export interface Change {
  verdict: 'better' | 'worse' | 'no detectable change' | 'cannot tell'
  /** Of the new trials to the old, with the corrected interval. */
  ratio: Ratio | null
}

/** A gate must not pass a figure that reads worse while it may be this many times what is tolerated. */
const UNSAFE_FACTOR = 1.5

/**
 * Two runs share no rounds, so this is Welch's test on logarithms. The whole interval must lie past the tolerance:
 * then drift between the runs that stays under it cannot raise the chance of a false verdict.
 */
export function judgeChange(base: Score, fresh: Score, tolerance: Tolerance, alpha: number): Change {
  const { metric } = base
  const [before, after] = [logsOf(base), logsOf(fresh)]
  const half = after.halfWidthOfGap(before, alpha)
  if (half === null) return { verdict: 'cannot tell', ratio: null }
  const shift = after.mean - before.mean
  const ratio = { value: Math.exp(shift), low: Math.exp(shift - half), high: Math.exp(shift + half) }

  const floor = Math.max(metric.isTime ? tolerance.ms : 0, blurOf(base, fresh))
  const allowance = Math.max(tolerance.share * base.value, floor)
  const rise = Math.log1p(allowance / base.value)
  const fall = -Math.log(Math.max(0, 1 - allowance / base.value))
  const [sign, worseFrom, betterFrom] = metric.isTime ? [1, rise, fall] : [-1, fall, rise]
  const harm = sign * shift
  // A merged percentile can part from its trials' own, and the verdict must agree with the figures beside it.
  const shownHarm = sign * (fresh.value - base.value)
  if (harm - half > worseFrom && shownHarm > allowance && !fresh.isFloor) return { verdict: 'worse', ratio }
  if (-harm - half > betterFrom && -shownHarm > allowance && !base.isFloor) return { verdict: 'better', ratio }
  // With the correction, any large sweep would have some point that is too uncertain to pass.
  const plainHalf = after.halfWidthOfGap(before, ALPHA) ?? half
  const excess = harm - worseFrom
  const isSuspect = excess > plainHalf || (excess > 0 && excess + plainHalf > Math.log(UNSAFE_FACTOR))
  return { verdict: isSuspect ? 'cannot tell' : 'no detectable change', ratio }
}

const logsOf = ({ logByRound }: Score): Sample => Sample.of(logByRound.flatMap((log) => log ?? []))
