import type { MechanismTuning } from '../model/mechanism-settings.ts'
import type { Session } from './session.ts'

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0)

/** A session's present queues, levels and instances, by their titles in a chart. */
export function gaugesOf(session: Session, { backpressure, scaling }: MechanismTuning): Record<string, number> {
  const { lanes, instances, destinations, sinkValves = [] } = session
  const feeds = instances.flatMap((instance) => instance.feeds)
  const highest = (levels: readonly number[]): number => Math.max(0, ...levels)
  return {
    'Fetch queue (records)': sum(lanes.map((lane) => (lane.hasEnded ? 0 : lane.fetchOffset - lane.ledger.end))),
    'Program queue (records)': sum(feeds.map(({ length }) => length)),
    'Sink queue (rows)': sum(destinations.map(({ length }) => length)),
    ...(backpressure === 'stepwise' && {
      'Program pressure level': highest(feeds.map(({ valve }) => valve?.level ?? 0)),
      'Sink pressure level': highest(sinkValves.map(({ level }) => level)),
    }),
    ...(scaling === 'replace' && { Instances: instances.length }),
  }
}
