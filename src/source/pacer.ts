import type { PreparedInput } from '../inputs/prepared-input.ts'
import type { RecordReader } from '../inputs/record-reader.ts'
import type { Producer } from '../kafka/producer.ts'
import { DurationHistogram } from '../model/histogram.ts'
import { cutOffAfterMs, dueAfterMs, type Load, type Pace, paceOf } from '../model/load.ts'
import { nowMs } from '../model/time.ts'

type Pause = 'early' | 'empty' | 'done'

/** Hands records to the producer as they fall due. It never waits, since V8 compiles a loop best with no await in it. */
export class Pacer {
  readonly lateness = DurationHistogram.empty()
  readonly startMs = nowMs()
  samples = 0
  records = 0
  rows = 0
  /** Whether the reader is at a record that was not yet due. */
  private isHolding = false
  private readonly pace: Pace | null

  constructor(
    private readonly reader: RecordReader,
    private readonly producer: Producer,
    private readonly input: PreparedInput,
    private readonly load: Load,
  ) {
    this.pace = paceOf(load)
  }

  get nextDueMs(): number {
    return this.startMs + (this.pace ? dueAfterMs(this.reader.due, this.pace) : 0)
  }

  /** Goes on until the next record is `early`, the reader is `empty`, or the load is `done`. */
  handOver(): Pause {
    const { reader, producer } = this
    const isPaced = this.load.rate !== null
    const atMs = nowMs()
    // Neighbouring records of one partition go as one run.
    let partition = 0
    let runStart = 0
    let runEnd = 0
    let pause: Pause = 'empty'
    while (pause === 'empty' && (this.isHolding || reader.next())) {
      this.isHolding = isPaced && this.nextDueMs > atMs
      if (this.isHolding) {
        pause = 'early'
        break
      }
      if (reader.partition !== partition || reader.start !== runEnd) {
        producer.append(partition, reader.buffer, runStart, runEnd)
        partition = reader.partition
        runStart = reader.start
      }
      runEnd = reader.end
      this.samples += reader.samples
      this.records++
      if (reader.rows > 0 && this.endsWithRow()) pause = 'done'
    }
    producer.append(partition, reader.buffer, runStart, runEnd)
    return pause
  }

  private endsWithRow(): boolean {
    const { reader, input, pace } = this
    const { samples } = this.load
    this.rows += reader.rows
    if (pace) {
      // A row's latency starts from the records that complete it, so those are the ones measured.
      this.lateness.record(nowMs() - this.nextDueMs)
      if (nowMs() - this.startMs > cutOffAfterMs(samples, pace)) return true
    }
    // Several records may be due at a lap's last sample, and all belong to that lap.
    return reader.due >= samples && (reader.due % input.samples !== 0 || this.records % input.records === 0)
  }
}
