import { type CopiedRow, parseCopy } from '../model/copied-row.ts'
import type { RecordCursor } from './record-cursor.ts'

/** The rows in a fetch of one of reflow's topics. */
export function readCopies(records: RecordCursor, topic: string): CopiedRow[] {
  const copies: CopiedRow[] = []
  while (records.next())
    copies.push(parseCopy(records.buffer.toString('utf8', records.valueStart, records.valueEnd), topic))
  return copies
}
