import type { OutputKeys } from '../program/keys.ts'

/** `failed` is a log line's: its value is 1 for a failure, and otherwise 0. */
export type Unit = '%' | 'B/s' | 'failed'

/** One record of the topic and one line of the archive, as JSON. */
export interface MonitorEvent {
  /** Since 1970. A log line's own time, if it has one. */
  timeMs: number
  host: string
  /** Such as `cpu` or `log:access`. */
  metric: string
  unit: Unit
  value: number
  text?: string
  level?: string
  status?: number
  bytes?: number
}

/** What a program prints for each event, with tabs between. */
export const resultColumns = {
  time_ms: 'integer',
  host: 'text',
  metric: 'text',
  unit: 'text',
  value: 'double',
  samples: 'integer',
  mean: 'double',
  sd: 'double',
  anomaly: 'text',
  detail: 'text',
} as const satisfies OutputKeys

export type ResultValues = [
  timeMs: number,
  host: string,
  metric: string,
  unit: string,
  value: number,
  samples: number,
  mean: number,
  sd: number,
  anomaly: string,
  detail: string,
]

/** Stands for no anomaly and for no detail, since a store may read empty text back as null. */
export const NOTHING = '-'
