// How the records of one output of one run settle input, in each progress mode. Nothing here does I/O.
import type { OnRecord } from './frame-splitter.ts'
import type { Lane, Span } from './lane.ts'
import { MarkReader } from './marked-lines.ts'

/** Sends a record of output on, as the lane's next row. */
export type Emit = (lane: Lane, buffer: Buffer, start: number, end: number) => void

/** Once the output so far is stored, it has no more need of the lane's records before `offset`. */
export interface Answer {
  lane: Lane
  offset: number
  /** Of the row that follows. */
  seq: number
}

export interface Account {
  /** The program has been given these records. */
  expect?(span: Span): void
  /** An error's message completes "The program printed RECORD, but …". */
  take: OnRecord
  /** Those that are new since the last call. */
  answers(): Answer[]
  /** The program has exited with 0. Throws if output is missing. */
  close?(): void
}

/** For `whole` and `chunk`, where only the program's exit settles anything. */
export function runAccount(lane: Lane, emit: Emit): Account {
  return { take: (buffer: Buffer, start: number, end: number) => emit(lane, buffer, start, end), answers: () => [] }
}

/** The nth record of output answers the nth of input, and has its offset as seq. */
export class LineAccount implements Account {
  private readonly spans: Span[] = []
  /** Of the first span. */
  private taken = 0
  private readonly reached = new Map<Lane, number>()

  constructor(
    private readonly output: number,
    private readonly emit: Emit,
  ) {}

  expect(span: Span): void {
    this.spans.push(span)
  }

  take(buffer: Buffer, start: number, end: number): void {
    const span = this.spans[0]
    if (!span) throw new Error('it had answered every record already, and "line" allows one line for each')
    // A count would start again with a group that Kafka has forgotten, and give new rows the numbers of old ones.
    span.lane.nextSeqs[this.output] = span.from + this.taken
    this.emit(span.lane, buffer, start, end)
    if (++this.taken < span.count) return
    this.reached.set(span.lane, span.from + span.count)
    this.spans.shift()
    this.taken = 0
  }

  answers(): Answer[] {
    const span = this.spans[0]
    if (span && this.taken > 0) this.reached.set(span.lane, span.from + this.taken)
    const answers = [...this.reached].map(([lane, offset]) => ({ lane, offset, seq: lane.nextSeqs[this.output] ?? 0 }))
    this.reached.clear()
    return answers
  }

  close(): void {
    const missing = this.spans.reduce((sum, { count }) => sum + count, -this.taken)
    if (missing === 0) return
    throw new Error(
      `The program printed no line for ${missing} of its records, and "line" needs one for each. A filter needs "chunk".`,
    )
  }
}

/** Each record of output starts with a mark that says what it settles. */
export class MarkedAccount implements Account {
  private readonly mark = new MarkReader()
  /** By partition. */
  private readonly latest: (Answer & { isNew: boolean })[] = []

  constructor(
    private readonly output: number,
    private readonly emit: Emit,
    lanes: readonly Lane[],
  ) {
    for (const lane of lanes) this.latest[lane.partition] = { lane, offset: lane.start.offset, seq: 0, isNew: false }
  }

  take(buffer: Buffer, start: number, end: number): void {
    const { mark } = this
    const rest = mark.read(buffer, start, end)
    const latest = this.latest[mark.partition]
    // Committing it would lose records that the program has not seen.
    if (!latest || mark.offset >= latest.lane.ledger.end) throw new Error('it marks a record that it was not given')
    if (rest >= 0) this.emit(latest.lane, buffer, rest, end)
    // A row that only repeats the mark comes of later records, so a replay from the mark makes it again.
    if (mark.offset < latest.offset) return
    latest.offset = mark.offset + 1
    latest.seq = latest.lane.nextSeqs[this.output] as number
    latest.isNew = true
  }

  answers(): Answer[] {
    const news = this.latest.filter(({ isNew }) => isNew)
    for (const latest of news) latest.isNew = false
    return news.map(({ lane, offset, seq }) => ({ lane, offset, seq }))
  }
}
