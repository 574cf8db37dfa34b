import type { Settings } from '../model/settings.ts'
import { formatCount, formatDuration } from '../model/units.ts'

/** What a run's points are judged by. */
export interface Metric {
  key: 'processingMs' | 'latencyMs.p99' | 'sustainedRate'
  name: string
  /** For a heading or an axis. */
  title: string
  /** Less of a time is better, and more of a rate. */
  isTime: boolean
  format(value: number): string
}

export const formatRate = (rate: number): string => `${formatCount(Number(rate.toPrecision(3)))}/s`

const time = { isTime: true, format: formatDuration }
export const metrics = {
  processing: { key: 'processingMs', name: 'mean processing time', title: 'Processing time', ...time },
  latency: { key: 'latencyMs.p99', name: 'p99 latency', title: 'p99 latency', ...time },
  rate: { key: 'sustainedRate', name: 'sustained rate', title: 'Sustained rate', isTime: false, format: formatRate },
} as const satisfies Record<string, Metric>

export function metricOf({ load }: Settings): Metric {
  if (load === 'search') return metrics.rate
  return load === 'paced' ? metrics.latency : metrics.processing
}
