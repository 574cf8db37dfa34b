import { checkMonitor } from '../monitor/monitor-file.ts'
import { runMonitor } from '../monitor/run-monitor.ts'
import type { JobOrder, Tell } from './job-messages.ts'

export function run({ text, file }: JobOrder, tell: Tell, signal: AbortSignal): Promise<void> {
  return runMonitor(checkMonitor(text, file), {
    signal,
    onActivity: (activity) => tell({ activity }),
    warn: (note) => tell({ note }),
    onStatus: (status) => tell({ activity: status.stall ?? '', progress: { kind: 'monitor', status } }),
  })
}
