import type { PreparedInput } from '../inputs/prepared-input.ts'
import { RecordReader } from '../inputs/record-reader.ts'
import type { Producer } from '../kafka/producer.ts'
import type { Load } from '../model/load.ts'
import { TICK_MS } from '../model/tick.ts'
import { nowMs } from '../model/time.ts'
import type { Latency } from '../model/trial.ts'
import { Pacer } from './pacer.ts'

/** As in Kafka's own producer. Past it the source waits, and the wait counts as lateness. */
const BUFFER_BYTES = 32 * 2 ** 20
// With no schedule to keep, reading further ahead than the requests in flight only fills memory.
const UNPACED_BUFFER_BYTES = 4 * 2 ** 20
const TIMELINE_POINTS = 400

export function bufferBytesFor(rate: Load['rate']): number {
  return rate ? BUFFER_BYTES : UNPACED_BUFFER_BYTES
}

export interface Sent {
  /** On the host's monotonic clock: the first read, the last record handed over, and the last acknowledgement. */
  startMs: number
  handedOverMs: number
  acknowledgedMs: number
  /** The time spent waiting for Kafka to acknowledge, which tells a slow broker from a slow source. */
  blockedMs: number
  samples: number
  records: number
  rows: number
  /** When the last record was due, in samples. */
  lastDue: number
  latenessMs: Latency | null
  /** Pairs of a time and the records acknowledged by then. */
  timeline: [number, number][]
}

/** Sends the input on its schedule, whatever the pipeline does with it. */
export async function sendLoad(producer: Producer, input: PreparedInput, load: Load): Promise<Sent> {
  using reader = new RecordReader(input)
  using timeline = watchAcknowledgements(producer)
  const bufferBytes = bufferBytesFor(load.rate)
  const pacer = new Pacer(reader, producer, input, load)
  let flushedMs = pacer.startMs
  let blockedMs = 0
  for (let pause = pacer.handOver(); pause !== 'done'; pause = pacer.handOver()) {
    if (pause === 'early' || nowMs() - flushedMs >= TICK_MS) {
      producer.flush()
      flushedMs = nowMs()
    }
    if (pause === 'early') {
      await new Promise((resolve) => setTimeout(resolve, Math.max(TICK_MS, pacer.nextDueMs - nowMs())))
      continue
    }
    const blockedAtMs = nowMs()
    // While the broker is behind, each partition would otherwise fill a whole batch.
    if (producer.extraOpenBytes >= bufferBytes) producer.flush()
    await producer.until(() => producer.queuedBytes < bufferBytes && producer.extraOpenBytes < bufferBytes)
    blockedMs += nowMs() - blockedAtMs
    // Lets acknowledgements in, so that the broker always has a request to work on.
    await new Promise(setImmediate)
    reader.refill()
  }
  const handedOverMs = nowMs()
  await producer.deliver()
  const acknowledgedMs = nowMs()
  // The program then sees the end of its input, as it does when run directly.
  if (input.program) await producer.endInput('source')
  const { startMs, samples, records, rows, lateness } = pacer
  return {
    startMs,
    handedOverMs,
    acknowledgedMs,
    blockedMs: blockedMs + acknowledgedMs - handedOverMs,
    samples,
    records,
    rows,
    lastDue: reader.due,
    latenessMs: lateness.summary(),
    timeline: [...timeline.points, [acknowledgedMs, records]],
  }
}

/** Halves its points whenever they are too many, so a long run takes no more memory than a short one. */
function watchAcknowledgements(producer: Producer): { points: [number, number][] } & Disposable {
  let stepMs = 10
  const timeline = { points: [] as [number, number][], [Symbol.dispose]: () => clearTimeout(timer) }
  let timer = setTimeout(function note(): void {
    timeline.points.push([nowMs(), producer.acknowledgedRecords])
    if (timeline.points.length >= TIMELINE_POINTS) {
      timeline.points = timeline.points.filter((_, index) => index % 2 === 1)
      stepMs *= 2
    }
    timer = setTimeout(note, stepMs)
  }, stepMs)
  return timeline
}
