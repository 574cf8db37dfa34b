import type { Claim, ClaimTest } from '../model/report-request.ts'
import { formatCount } from '../model/units.ts'
import type { Analysis } from './analyse-run.ts'
import { valueAt } from './axes.ts'
import { type Pair, type Pairing, pairUp } from './claim-pairs.ts'
import { blurOf, isFaster, pairedRatio, type Ratio, type Score } from './compare.ts'
import { isContender } from './point-result.ts'
import { ALPHA } from './student.ts'
import { counted } from './wording.ts'

export type Outcome = 'supported' | 'contradicted' | 'undecided'

export interface JudgedPair extends Pair {
  /** Of a's time to b's, with the corrected interval. Null if a point is unsound or has too few trials. */
  ratio: Ratio | null
  /** Whether the two are apart in the claimed way, apart in the other, or neither. For a margin: within it, or past it. */
  finding: 'holds' | 'fails' | 'open'
}

export interface ClaimResult {
  claim: Claim
  outcome: Outcome
  reason: string
  varied: Pairing['varied']
  pairs: JudgedPair[]
}

/** A claim covers all its pairs: each must hold to support it, and one that fails contradicts it. */
export function judgeClaim(claim: Claim, analysis: Analysis): ClaimResult {
  const pairing = pairUp(claim, analysis)
  const pairs = pairing.pairs.map((pair) => judgePair(pair, claim.test, ALPHA / pairing.pairs.length))
  const result = (outcome: Outcome, reason: string): ClaimResult => ({
    claim,
    outcome,
    reason,
    varied: pairing.varied,
    pairs,
  })
  if (pairs.length === 0) return result('undecided', pairing.gaps.join(' '))
  if (needsBindingLimit(claim, pairing) && pairs.every(({ a, b }) => !limitBinds(a) && !limitBinds(b))) {
    return result(
      'undecided',
      'The uncommitted limit binds at none of these points, so this input could not refute it.',
    )
  }
  const tally = tallyOf(pairs, claim.test)
  const [ifAllHold, ifOneFails]: [Outcome, Outcome] =
    'negated' in claim.test && claim.test.negated ? ['contradicted', 'supported'] : ['supported', 'contradicted']
  if (pairs.some(({ finding }) => finding === 'fails')) return result(ifOneFails, tally)
  const complete = pairing.gaps.length === 0 && pairs.every(({ finding }) => finding === 'holds')
  return result(complete ? ifAllHold : 'undecided', [tally, ...pairing.gaps].join(' '))
}

/** A claim about the limit, or about the commit period at a named limit. */
function needsBindingLimit({ where }: Claim, { varied }: Pairing): boolean {
  const namesLimit = where.some(({ key }) => key === 'maxUncommitted')
  return varied.every((key) => key === 'maxUncommitted' || (key === 'commitPeriodMs' && namesLimit))
}

function limitBinds({ plan }: Pair['a']): boolean {
  return (plan?.bursts ?? 1) > 1 || Boolean(plan?.ceilingRate)
}

function judgePair({ a, b }: Pair, test: ClaimTest, alpha: number): JudgedPair {
  if (!isContender(a) || !isContender(b) || a.metric !== b.metric) return { a, b, ratio: null, finding: 'open' }
  const ratio = pairedRatio(a.score, b.score, alpha)
  if ('along' in test) {
    const expected =
      test.kind === 'flat' ? 1 : Number(valueAt(a.point, test.along)) / Number(valueAt(b.point, test.along))
    return { a, b, ratio, finding: equivalence(a.score, b.score, expected, test.margin, ratio) }
  }
  const [faster, slower] = test.kind === 'faster' ? [a.score, b.score] : [b.score, a.score]
  // Support needs every pair to pass, so more pairs give luck no more chances. One pair can contradict, so that is corrected.
  if (isFaster(faster, slower, ALPHA)) return { a, b, ratio, finding: 'holds' }
  return { a, b, ratio, finding: isFaster(slower, faster, alpha) ? 'fails' : 'open' }
}

function equivalence(
  a: Score,
  b: Score,
  expected: number,
  margin: number,
  corrected: Ratio | null,
): JudgedPair['finding'] {
  // Two one-sided tests at 5%. They need no correction, since every pair must pass.
  const narrow = pairedRatio(a, b, 2 * ALPHA)
  if (!narrow || !corrected || a.isFloor || b.isFloor) return 'open'
  const [least, most] = [expected / (1 + margin), expected * (1 + margin)]
  const excessMs = a.value - expected * b.value
  // Scaling b's time up scales what the observer may have added to it.
  const visibleMs = blurOf(a, b) * Math.max(1, expected / 2 + 0.5)
  if ((corrected.low > most && excessMs > visibleMs) || (corrected.high < least && -excessMs > visibleMs))
    return 'fails'
  const marginMs = margin * Math.min(a.value, expected * b.value)
  const inside = narrow.low > least && narrow.high < most && Math.abs(excessMs) < marginMs
  // A margin finer than the observer can see could not have been found to be exceeded.
  return inside && marginMs > visibleMs ? 'holds' : 'open'
}

/** The words for each finding. */
function findingNames(test: ClaimTest): Record<JudgedPair['finding'], string> {
  if (!('margin' in test)) {
    return { holds: test.kind, fails: test.kind === 'faster' ? 'slower' : 'faster', open: 'no detectable difference' }
  }
  const margin = `${Number((100 * test.margin).toPrecision(6))}%${test.kind === 'flat' ? '' : ' of proportion'}`
  return { holds: `within ${margin}`, fails: `beyond ${margin}`, open: 'too uncertain for the margin' }
}

export function findingOf({ ratio, finding }: JudgedPair, test: ClaimTest): string {
  return ratio ? findingNames(test)[finding] : 'too few sound trials'
}

function tallyOf(pairs: readonly JudgedPair[], test: ClaimTest): string {
  const counts = [...Map.groupBy(pairs, (pair) => findingOf(pair, test))].map(
    ([finding, { length }]) => `${finding} in ${formatCount(length)}`,
  )
  return `Of ${counted(pairs.length, 'comparison')}: ${counts.join(', ')}.`
}
