import type { MonitorAnswer } from '../../coordinator/monitor-protocol.ts'
import type { Episode, Point, SeriesView } from '../../monitor/board.ts'

export const SHOWN_SECONDS = 300
const MOST_EPISODES = 100

/** All that the page has been told. */
export interface BoardView {
  job: MonitorAnswer['job']
  nextSeq: number
  series: SeriesView[]
  /** Latest first. */
  episodes: Episode[]
}

export const emptyView: BoardView = { job: null, nextSeq: 0, series: [], episodes: [] }

const keyOf = ({ host, metric }: SeriesView): string => `${host}\t${metric}`

/** What has not changed stays the same object, so that its chart is not drawn again. */
export function withAnswer(before: BoardView, { job, changes }: MonitorAnswer): BoardView {
  const view = { ...(before.job?.id === job?.id ? before : emptyView), job }
  if (!changes || changes.nextSeq === view.nextSeq) return view
  const series = new Map(view.series.map((each) => [keyOf(each), each]))
  for (const next of changes.series)
    series.set(keyOf(next), { ...next, points: mergePoints(series.get(keyOf(next))?.points ?? [], next.points) })
  const episodes = new Map([...view.episodes, ...changes.episodes].map((each) => [each.id, each]))
  return {
    job,
    nextSeq: changes.nextSeq,
    series: [...series.values()],
    episodes: [...episodes.values()]
      .sort((a, b) => b.seq - a.seq)
      .slice(0, MOST_EPISODES)
      .sort((a, b) => b.id - a.id),
  }
}

function mergePoints(old: readonly Point[], changed: readonly Point[]): Point[] {
  const bySecond = new Map([...old, ...changed].map((point) => [point.second, point]))
  return [...bySecond.values()].sort((a, b) => a.second - b.second).slice(-SHOWN_SECONDS)
}
