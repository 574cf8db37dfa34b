import type { Commit } from '../kafka/group-member.ts'
import type { RecordCursor } from '../kafka/record-cursor.ts'
import { CANARY_SEQ } from '../model/row.ts'
import { formatNote, noteOf } from './commit-note.ts'
import type { FramedInput } from './framed-input.ts'
import { Ledger } from './ledger.ts'

export interface LaneOptions {
  outputs: number
  producers: number
  maxUncommitted: number
  /** If given, the lane ends before this offset, and not at end records. */
  stopAt?: number | undefined
  /** Takes offset 0 in the program's stead. */
  onCanary?: ((lane: Lane) => void) | undefined
}

/** Records with consecutive offsets that were given to the program. */
export interface Span {
  lane: Lane
  from: number
  count: number
  bytes: number
}

/** One partition of one input: its fetched records, its end, and what may be committed. It does no I/O. */
export class Lane {
  readonly topic: string
  readonly partition: number
  readonly ledger: Ledger
  /** The first offset that the program may be given, and by output the seq that its rows start at. */
  readonly start: { offset: number; seqs: readonly number[] }
  /** By output, the seq of the next row. */
  readonly nextSeqs: number[]
  fetchOffset: number
  waitingBytes = 0
  /** Every producer has ended it, and all its records have been given. */
  hasEnded: boolean
  private readonly waiting: RecordCursor[] = []
  private peeked: RecordCursor | undefined
  /** By producer, the offset of its end record. */
  private readonly ends: Map<string, number>
  private readonly stored: { offset: number; seq: number }[]
  private settledSeqs: readonly number[]

  constructor(
    commit: Commit,
    private readonly options: LaneOptions,
  ) {
    const { offset } = commit
    const { seqs, ended } = noteOf(commit)
    this.topic = commit.topic
    this.partition = commit.partition
    this.ledger = new Ledger(offset, options.maxUncommitted)
    this.fetchOffset = offset
    this.ends = new Map(ended.map((producer) => [producer, -1]))
    this.hasEnded = options.stopAt === undefined ? this.ends.size >= options.producers : offset >= options.stopAt
    const first = options.onCanary && offset === 0 ? CANARY_SEQ + 1 : offset
    this.nextSeqs = Array.from({ length: options.outputs }, (_, output) => seqs[output] ?? first)
    this.settledSeqs = [...this.nextSeqs]
    this.start = { offset: first, seqs: this.settledSeqs }
    this.stored = this.nextSeqs.map((seq) => ({ offset, seq }))
  }

  /** Whether a record is waiting that the limit allows. */
  get canGive(): boolean {
    return this.peek() !== undefined && this.ledger.room > 0
  }

  /** The offset of the first record that the program has yet to be given. */
  get nextOffset(): number {
    return this.peek()?.offset ?? this.fetchOffset
  }

  add(records: RecordCursor): void {
    this.waiting.push(records)
    this.waitingBytes += records.wholeBytes
    this.fetchOffset = records.endOffset
  }

  /** Gives waiting records until the limit is reached, or `mostBytes` or `mostRecords` have gone. */
  give(input: Pick<FramedInput, 'add'>, mostBytes: number, mostRecords = Number.POSITIVE_INFINITY): Span[] {
    const spans: Span[] = []
    let span: Span | undefined
    let bytes = 0
    for (let room = Math.min(this.ledger.room, mostRecords); room > 0 && bytes < mostBytes; room--) {
      const records = this.peek()
      if (!records) break
      input.add(this.partition, records)
      this.peeked = undefined
      if (!span || records.offset !== span.from + span.count) {
        span = { lane: this, from: records.offset, count: 0, bytes: 0 }
        spans.push(span)
      }
      span.count++
      span.bytes += records.valueEnd - records.valueStart
      bytes += records.valueEnd - records.valueStart + 1
    }
    for (const { from, count } of spans) this.ledger.read(from, count)
    return spans
  }

  /** One output has stored all that it makes of the records before this offset, and its next row has this seq. */
  settleOutput(output: number, offset: number, seq: number): void {
    this.stored[output] = { offset, seq }
    const least = this.stored.reduce((a, b) => (b.offset < a.offset ? b : a))
    // Only `line` numbers the rows of several outputs that settle apart, and it numbers them all alike.
    const seqs = this.stored.map((each) => (each.offset === least.offset ? each : least).seq)
    this.settle(least.offset, seqs)
  }

  /** Every output has stored all that it makes of the records before this offset. */
  settle(offset: number, seqs: readonly number[]): void {
    if (offset <= this.ledger.settled) return
    this.ledger.settleThrough(offset - 1)
    this.settledSeqs = seqs
  }

  /** The lane has ended, and all the output that it will ever cause is stored. */
  settleToEnd(): void {
    this.settle(this.options.stopAt ?? Math.max(...this.ends.values()) + 1, [...this.nextSeqs])
  }

  /** What to commit, if anything is new. */
  dueCommit(): Commit | undefined {
    const { settled: offset, committed } = this.ledger
    if (offset <= committed) return undefined
    const ended = [...this.ends].filter(([, at]) => at < offset).map(([producer]) => producer)
    return {
      topic: this.topic,
      partition: this.partition,
      offset,
      metadata: formatNote({ seqs: this.settledSeqs, ended }),
    }
  }

  /** Passes over what is not for the program, and gives the cursor that stands at the next record. */
  peek(): RecordCursor | undefined {
    while (!this.peeked && !this.hasEnded) {
      const records = this.waiting[0]
      const { stopAt } = this.options
      if (!records) {
        this.hasEnded = stopAt !== undefined && this.fetchOffset >= stopAt
        break
      }
      if (!records.next()) this.waitingBytes -= (this.waiting.shift() as RecordCursor).wholeBytes
      else if (stopAt !== undefined && records.offset >= stopAt) this.end()
      else if (records.isEndOfInput) this.noteEnd(records)
      else if (records.offset === 0 && this.options.onCanary) {
        this.ledger.read(0)
        this.options.onCanary(this)
      } else this.peeked = records
    }
    return this.peeked
  }

  private noteEnd({ buffer, valueStart, valueEnd, offset }: RecordCursor): void {
    if (this.options.stopAt !== undefined) return
    const producer = buffer.toString('utf8', valueStart, valueEnd)
    if (!this.ends.has(producer)) this.ends.set(producer, offset)
    if (this.ends.size >= this.options.producers) this.end()
  }

  private end(): void {
    this.hasEnded = true
    this.waiting.length = this.waitingBytes = 0
  }
}
