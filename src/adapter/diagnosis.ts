import { nowMs } from '../model/time.ts'
import type { Activity } from '../model/waits.ts'
import type { Meter } from './meter.ts'
import type { Session } from './session.ts'

/** A shorter wait is ordinary work. A longer one is only reported: a busy program is never taken for a hung one. */
const NOTABLE_MS = 1000

const isLong = (sinceMs: number | undefined): boolean => sinceMs !== undefined && nowMs() - sinceMs >= NOTABLE_MS

/** What a session has long been waiting for, if anything. */
export function stallOf({ destinations, lanes, instances }: Session, meter: Meter, limit: number): string | undefined {
  const behind = destinations
    .filter(({ waitingSinceMs }) => isLong(waitingSinceMs))
    .flatMap(({ queues }) => queues.filter(({ stored, added }) => stored < added).map(({ name }) => name))
  if (behind.length > 0) return `The adapter is waiting for ${behind.join(' and ')} to acknowledge a write.`
  const silent = lanes.filter((lane) => isLong(meter.unansweredSinceMs(lane)))
  const stuck = silent.find(({ ledger }) => ledger.room === 0 && ledger.settled === ledger.committed)
  if (stuck) {
    return (
      `Partition ${stuck.partition} has reached its limit of ${limit} uncommitted records, and the program has given ` +
      'no output for them. It may be buffering its output, or need more records at once.'
    )
  }
  const [unread] = instances.flatMap(({ blocked }) => [...blocked]).find(([, sinceMs]) => isLong(sinceMs)) ?? []
  if (unread) return `The program is not reading ${unread.name ?? 'stdin'}. It is busy, or has not opened it.`
  if (!silent[0]) return undefined
  return (
    `The program has yet to answer records of partition ${silent[0].partition}. It is busy, needs more records, or is ` +
    'buffering its input or output, in which case that buffering is the latency.'
  )
}

export function activityOf({ destinations, instances, lanes, pumps, sinkValves }: Session): Activity {
  // A wait at a valve is put down to the stage whose pressure shut it.
  if (destinations.some(({ isFull }) => isFull) || sinkValves?.some(({ isShut }) => isShut)) return 'sinkFull'
  if (sinkValves && instances.some(({ feeds }) => feeds.some(({ valve }) => valve?.isShut))) return 'working'
  if (instances.some(({ blocked, isFinishing }) => blocked.size > 0 || isFinishing)) return 'working'
  if (pumps.some(({ isHeld }) => isHeld)) return 'idle'
  if (lanes.some(({ ledger, waitingBytes }) => ledger.room === 0 && waitingBytes > 0)) return 'limit'
  if (pumps.some(({ isBehind }) => isBehind)) return 'fetching'
  return destinations.some(({ waitingSinceMs }) => waitingSinceMs !== undefined) ? 'writing' : 'idle'
}
