import type { MonitorProgress } from './monitor-protocol.ts'
import type { Kind, Progress, Sample } from './protocol.ts'

/** The one line that a job's process reads. It holds the text, so that what runs is what was checked. */
export interface JobOrder {
  kind: Kind | 'monitor'
  file: string
  text: string
  /** The folder of a stopped sweep to go on with. */
  resume: string | null
}

/** A line that a job's process prints. */
export interface JobMessage {
  activity?: string
  note?: string
  /** Replaces the one before. */
  progress?: Progress | MonitorProgress
  sample?: Sample
  end?: { state: 'finished' | 'stopped' | 'failed'; error: string | null }
}

export type Tell = (message: JobMessage) => void
