import type { BoardChanges } from '../monitor/board.ts'
import type { MonitorStatus } from '../monitor/run-monitor.ts'
import type { JobStatus } from './protocol.ts'

export interface MonitorProgress {
  kind: 'monitor'
  /** Null until it is running. */
  status: MonitorStatus | null
  /** The seq after the latest row that this run has stored. */
  stored: number
}

/** The answer to the Monitor page's query. */
export interface MonitorAnswer {
  /** Null if this server has started no monitor. */
  job: JobStatus<MonitorProgress> | null
  changes: BoardChanges | null
}
