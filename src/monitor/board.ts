import type { Row } from '../model/row.ts'
import { NOTHING, type ResultValues } from '../workloads/monitoring/event.ts'

const SHOWN_SECONDS = 300
const MOST_SERIES = 2000
const MOST_EPISODES = 100
/** Anomalies of one kind that are no further apart than this are one episode. */
const EPISODE_GAP_MS = 5000

/** One second of one series. Here and below, `seq` is that of the last row that changed it. */
export interface Point {
  seq: number
  second: number
  events: number
  sum: number
  peak: number
  /** Of the sliding window. */
  mean: number
  isAnomaly: boolean
}

export interface SeriesView {
  seq: number
  host: string
  metric: string
  unit: string
  latest: { timeMs: number; value: number; samples: number; mean: number; sd: number }
  points: Point[]
}

export interface Episode {
  seq: number
  /** The seq of its first row. */
  id: number
  host: string
  metric: string
  unit: string
  anomaly: string
  fromMs: number
  toMs: number
  events: number
  peak: number
  detail: string
}

/** What has changed since a seq. */
export interface BoardChanges {
  nextSeq: number
  series: SeriesView[]
  episodes: Episode[]
}

/** The last minutes of the rows, in the form that the page draws. Its size does not depend on their rate. */
export class Board {
  private readonly series = new Map<string, SeriesView>()
  private readonly episodes: Episode[] = []
  private nextSeq = 0

  add({ seq, values }: Row): void {
    const [timeMs, host, metric, unit, value, samples, mean, sd, anomaly, detail] = values as ResultValues
    this.nextSeq = seq + 1
    const isAnomaly = anomaly !== NOTHING
    if (isAnomaly) {
      const first = { fromMs: timeMs, toMs: timeMs, events: 1, peak: value, detail: detail === NOTHING ? '' : detail }
      this.addAnomaly({ seq, id: seq, host, metric, unit, anomaly, ...first })
    }
    if (samples === 0) return
    const key = `${host}\t${metric}`
    const points = this.series.get(key)?.points ?? []
    // The map's order is then that of the last change, and the series that has been silent longest goes first.
    this.series.delete(key)
    this.series.set(key, { seq, host, metric, unit, latest: { timeMs, value, samples, mean, sd }, points })
    if (this.series.size > MOST_SERIES) this.series.delete(this.series.keys().next().value as string)
    const point = pointAt(points, Math.floor(timeMs / 1000))
    Object.assign(point, { seq, mean, peak: point.events > 0 ? Math.max(point.peak, value) : value })
    point.events++
    point.sum += value
    point.isAnomaly ||= isAnomaly
  }

  since(seq: number): BoardChanges {
    const changed = <T extends { seq: number }>(items: readonly T[]): T[] => items.filter((item) => item.seq >= seq)
    const series = changed([...this.series.values()]).map((each) => ({ ...each, points: changed(each.points) }))
    return { nextSeq: this.nextSeq, series, episodes: changed(this.episodes) }
  }

  private addAnomaly(next: Episode): void {
    const at = this.episodes.findLastIndex(
      ({ host, metric, anomaly }) => host === next.host && metric === next.metric && anomaly === next.anomaly,
    )
    const last = this.episodes[at]
    if (last && Math.abs(next.toMs - last.toMs) <= EPISODE_GAP_MS) {
      this.episodes.splice(at, 1)
      const span = { fromMs: Math.min(last.fromMs, next.fromMs), toMs: Math.max(last.toMs, next.toMs) }
      Object.assign(next, span, { id: last.id, events: last.events + 1, peak: Math.max(last.peak, next.peak) })
    }
    if (this.episodes.push(next) > MOST_EPISODES) this.episodes.shift()
  }
}

function pointAt(points: Point[], second: number): Point {
  const at = points.findLastIndex((point) => point.second <= second)
  if (points[at]?.second === second) return points[at]
  const point = { seq: 0, second, events: 0, sum: 0, peak: 0, mean: 0, isAnomaly: false }
  points.splice(at + 1, 0, point)
  if (points.length > SHOWN_SECONDS) points.shift()
  return point
}
