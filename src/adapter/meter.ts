import type { AdapterStatistics } from '../model/adapter-status.ts'
import { DurationHistogram } from '../model/histogram.ts'
import { nowMs } from '../model/time.ts'
import type { Lane, Span } from './lane.ts'

const WINDOW_MS = 1000

type Windowed = Pick<AdapterStatistics, 'recordsInPerSecond' | 'recordsOutPerSecond' | 'latencyMs' | 'transferMs'>
type Figures = Windowed & Pick<AdapterStatistics, 'recordsIn' | 'bytesIn' | 'recordsOut' | 'bytesOut' | 'stderr'>

const keyOf = ({ topic, partition }: Lane): string => `${partition}:${topic}`

/** An adapter's counts and times. It is told of runs of records, never of single ones. */
export class Meter {
  recordsIn = 0
  recordsOut = 0
  /** Records that were given to the program again. */
  replayed = 0
  log: Buffer = Buffer.alloc(0)
  private bytesIn = 0
  private bytesOut = 0
  private readonly furthest = new Map<string, number>()
  private readonly unanswered = new WeakMap<Lane, { from: number; to: number; atMs: number }[]>()
  private window = this.newWindow()
  private latest: Windowed = { recordsInPerSecond: 0, recordsOutPerSecond: 0, latencyMs: null, transferMs: null }

  /** `isTimed` is false where no output answers a record before the end. */
  constructor(private readonly isTimed: boolean) {}

  given({ lane, from, count, bytes }: Span): void {
    const to = from + count
    const furthest = this.furthest.get(keyOf(lane)) ?? 0
    this.recordsIn += count
    this.bytesIn += bytes
    this.replayed += Math.max(0, Math.min(to, furthest) - from)
    this.furthest.set(keyOf(lane), Math.max(to, furthest))
    if (!this.isTimed) return
    const spans = this.unanswered.get(lane) ?? []
    this.unanswered.set(lane, spans)
    spans.push({ from, to, atMs: nowMs() })
  }

  /** The program's output has answered the lane's records before this offset. */
  answered(lane: Lane, offset: number): void {
    const spans = this.unanswered.get(lane) ?? []
    const now = nowMs()
    for (let span = spans[0]; span && span.from < offset; span = spans[0]) {
      const to = Math.min(offset, span.to)
      this.window.latency.record(now - span.atMs, to - span.from)
      span.from = to
      if (to === span.to) spans.shift()
    }
  }

  /** When the lane's oldest record without an answer was given. */
  unansweredSinceMs(lane: Lane): number | undefined {
    return this.unanswered.get(lane)?.[0]?.atMs
  }

  printed(records: number, bytes: number): void {
    this.recordsOut += records
    this.bytesOut += bytes
  }

  transferred(records: number, sinceMs: number): void {
    if (records > 0) this.window.transfer.record(nowMs() - sinceMs, records)
  }

  figures(): Figures {
    const { recordsIn, bytesIn, recordsOut, bytesOut, window } = this
    const ms = nowMs() - window.startMs
    if (ms >= WINDOW_MS) {
      this.latest = {
        recordsInPerSecond: ((recordsIn - window.recordsIn) * 1000) / ms,
        recordsOutPerSecond: ((recordsOut - window.recordsOut) * 1000) / ms,
        latencyMs: window.latency.summary(),
        transferMs: window.transfer.summary(),
      }
      this.window = this.newWindow()
    }
    return { recordsIn, bytesIn, recordsOut, bytesOut, ...this.latest, stderr: this.log.subarray(-4096).toString() }
  }

  private newWindow(): Record<'startMs' | 'recordsIn' | 'recordsOut', number> &
    Record<'latency' | 'transfer', DurationHistogram> {
    const { recordsIn, recordsOut } = this
    return {
      startMs: nowMs(),
      recordsIn,
      recordsOut,
      latency: DurationHistogram.empty(),
      transfer: DurationHistogram.empty(),
    }
  }
}
