import { type ReferenceRow, referenceRows } from '../inputs/reference.ts'
import type { Row } from '../model/row.ts'
import { judgeWithDead, presentDeadLettersOf } from './dead-letters.ts'
import type { Audit, AuditOrder } from './observer.ts'
import { timeProgram } from './program-timing.ts'
import { recoveryOf } from './recovery.ts'
import type { Sightings } from './sightings.ts'
import { timeRows } from './timing.ts'
import { countRows, judgeUnordered } from './unordered-verdict.ts'
import { judge, type Verdict } from './verdict.ts'

/** Checks and times what each store holds once a trial is over. */
export async function audit(order: AuditOrder, stores: readonly Sightings[]): Promise<Audit> {
  const { input, records, clock, committed, faultAtMs, ended } = order
  const { program } = input
  const reference = (): AsyncIterable<ReferenceRow[]> => referenceRows(input, records)
  const verdictOf = (stored: AsyncIterable<Row[]>): Promise<Verdict> => {
    if (!program) return judge(reference, stored, committed)
    if (program.compare) return judgeUnordered(reference, stored, committed)
    const referenceCount = input.byPartition.reduce((sum, { rows }) => sum + rows, 0)
    return countRows(program.progress === 'line' ? records : (ended?.rows ?? referenceCount), stored)
  }
  const verdicts: Verdict[] = []
  for (const { sink, place, deadLetterTopic } of stores) {
    const stored = sink.read(place, new AbortController().signal)
    const dead = deadLetterTopic && presentDeadLettersOf(place, deadLetterTopic)
    verdicts.push(await (dead ? judgeWithDead(verdictOf, stored, dead) : verdictOf(stored)))
  }
  const firstSeenMs = stores.map((store) => store.firstSeenMs)
  return {
    verdicts,
    ...(await (program ? timeProgram(reference(), stores, order) : timeRows(reference(), firstSeenMs, clock))),
    recovery: faultAtMs === undefined ? undefined : await recoveryOf(reference(), firstSeenMs, clock, faultAtMs),
  }
}
