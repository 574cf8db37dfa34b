import type { ReferenceRow } from '../inputs/reference.ts'
import type { Row } from '../model/row.ts'
import { RowNumbers } from './row-numbers.ts'
import { digestOf, emptyVerdict, inputRows, note, noteLost, type Verdict } from './verdict.ts'

/** A multiset of digests, at twelve bytes a member however long the rows are. */
class DigestBag {
  /** At the first place of each digest, how many of it have been taken. */
  private readonly taken: Uint32Array

  constructor(private readonly digests: Float64Array) {
    digests.sort()
    this.taken = new Uint32Array(digests.length)
  }

  take(digest: number): 'taken' | 'used up' | 'unknown' {
    const { digests, taken } = this
    let first = 0
    for (let end = digests.length; first < end;) {
      const middle = (first + end) >>> 1
      if ((digests[middle] as number) < digest) first = middle + 1
      else end = middle
    }
    if (digests[first] !== digest) return 'unknown'
    const count = taken[first] as number
    if (digests[first + count] !== digest) return 'used up'
    taken[first] = count + 1
    return 'taken'
  }
}

/**
 * Compares a store's values with the reference's as multisets. Ids serve only to tell a second write of one row from
 * two rows that are alike, so a duplicate cannot hide a loss. A wrong row stands in for a missing one.
 */
export async function judgeUnordered(
  reference: () => AsyncIterable<ReferenceRow[]>,
  stored: AsyncIterable<Row[]>,
  committed: readonly number[],
): Promise<Verdict> {
  const verdict = emptyVerdict()
  let digests = new Float64Array(1024)
  for await (const rows of reference()) {
    const needed = verdict.rows.expected + rows.length
    if (needed > digests.length) {
      const earlier = digests
      digests = new Float64Array(2 * needed)
      digests.set(earlier)
    }
    for (const row of rows) digests[verdict.rows.expected++] = digestOf(row)
  }
  const bag = new DigestBag(digests.subarray(0, verdict.rows.expected))
  const written = new RowNumbers()
  let ids = 0
  let matched = 0
  let unknownIds = 0
  const surplus = emptyVerdict()
  for await (const rows of inputRows(stored, verdict)) {
    for (const row of rows) {
      const digest = digestOf(row)
      // A wrong write is kept as a negative, so that its repeat is wrong too.
      const before = written.get(row)
      const outcome = before === digest ? 'repeat' : before === -digest ? 'unknown' : bag.take(digest)
      if (before === 0) ids++
      if (outcome === 'taken') matched++
      else if (outcome === 'unknown') note(verdict, 'wrong', row)
      else note(outcome === 'used up' && before === 0 ? surplus : verdict, 'duplicated', row)
      if (outcome === 'unknown' && before === 0) unknownIds++
      if (before === 0 || outcome === 'taken') written.set(row, outcome === 'unknown' ? -digest : digest)
    }
  }
  // A right value under one id too many is wrong, unless a replay numbered the rows anew and every one is there.
  const isRenumbered = matched === verdict.rows.expected && ids === matched
  const kind = isRenumbered ? 'duplicated' : 'wrong'
  verdict.rows[kind] += surplus.rows.duplicated
  verdict.badRows[kind].push(...surplus.badRows.duplicated)
  const missing = verdict.rows.expected - matched - unknownIds - surplus.rows.duplicated
  // Ids that were never written are the likeliest losses, so they are named first.
  for (const isWritten of [false, true]) {
    for await (const rows of verdict.rows.lost < missing ? reference() : []) {
      for (const row of rows) {
        const isCandidate = verdict.rows.lost < missing && (written.get(row) !== 0) === isWritten
        if (isCandidate && bag.take(digestOf(row)) === 'taken') noteLost(verdict, row, committed)
      }
    }
  }
  return verdict
}

/** For a program whose output varies: every row that it gave must be in the store, whatever it holds. */
export async function countRows(expected: number, stored: AsyncIterable<Row[]>): Promise<Verdict> {
  const verdict = emptyVerdict()
  const written = new RowNumbers()
  let distinct = 0
  for await (const rows of inputRows(stored, verdict)) {
    for (const row of rows) {
      if (written.get(row) === 0) distinct++
      else note(verdict, 'duplicated', row)
      written.set(row, 1)
    }
  }
  verdict.rows.expected = expected
  verdict.rows.lost = Math.max(0, expected - distinct)
  return verdict
}
