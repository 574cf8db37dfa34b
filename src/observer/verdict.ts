import type { ReferenceRow } from '../inputs/reference.ts'
import { CANARY_SEQ, type Row, type RowId } from '../model/row.ts'
import type { BadRows, RowCounts } from '../model/trial.ts'
import { RowNumbers } from './row-numbers.ts'

const IDS_KEPT = 100
const ROWS_KEPT = 2
const STORED_RIGHT = -1
const STORED_WRONG = -2

export interface Verdict {
  rows: RowCounts
  badRows: BadRows
  /** Lost rows whose records the processor has committed. They are not late: they will never come. */
  abandoned: number
  firstRows: Row[]
}

/** Compares every write in a store with the reference, by digest. Values must be equal to the last bit. */
export async function judge(
  reference: () => AsyncIterable<ReferenceRow[]>,
  stored: AsyncIterable<Row[]>,
  committed: readonly number[],
): Promise<Verdict> {
  const verdict = emptyVerdict()
  const digests = new RowNumbers()
  const found = new RowNumbers()
  let foundRows = 0
  for await (const rows of reference()) {
    for (const row of rows) digests.set(row, digestOf(row))
    verdict.rows.expected += rows.length
  }
  for await (const rows of inputRows(stored, verdict)) {
    for (const row of rows) {
      const before = found.get(row)
      const isRight = digests.get(row) === digestOf(row)
      if (!isRight) note(verdict, 'wrong', row)
      else if (before === STORED_RIGHT) note(verdict, 'duplicated', row)
      if (digests.get(row) === 0) continue
      if (before === 0) foundRows++
      if (before !== STORED_RIGHT) found.set(row, isRight ? STORED_RIGHT : STORED_WRONG)
    }
  }
  if (foundRows === verdict.rows.expected) return verdict
  for await (const rows of reference()) {
    for (const row of rows.filter((candidate) => found.get(candidate) === 0)) {
      noteLost(verdict, row, committed)
    }
  }
  return verdict
}

export function emptyVerdict(): Verdict {
  return {
    rows: { expected: 0, lost: 0, duplicated: 0, wrong: 0, dead: 0 },
    badRows: { lost: [], duplicated: [], wrong: [] },
    abandoned: 0,
    firstRows: [],
  }
}

export function note(verdict: Verdict, kind: keyof BadRows, { partition, seq }: RowId): void {
  if (verdict.rows[kind]++ < IDS_KEPT) verdict.badRows[kind].push({ partition, seq })
}

export function noteLost(verdict: Verdict, row: ReferenceRow, committed: readonly number[]): void {
  note(verdict, 'lost', row)
  if (row.position < (committed[row.partition] ?? 0)) verdict.abandoned++
}

/** Leaves the canaries out, and keeps the first rows in the verdict. */
export async function* inputRows(stored: AsyncIterable<Row[]>, { firstRows }: Verdict): AsyncIterable<Row[]> {
  for await (const batch of stored) {
    const rows = batch.filter(({ seq }) => seq !== CANARY_SEQ)
    firstRows.push(...rows.slice(0, ROWS_KEPT - firstRows.length))
    yield rows
  }
}

/** 52 bits from two multiplicative hashes, and never 0. */
export function digestOf({ values }: Row): number {
  const text = JSON.stringify(values)
  let low = 0x811c9dc5
  let high = 0x9e3779b9
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at)
    low = Math.imul(low ^ code, 0x01000193)
    high = Math.imul((high ^ (high >>> 15)) + code, 0x85ebca6b)
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0) + 1
}
