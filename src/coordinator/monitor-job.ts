import { checkMonitor } from '../monitor/monitor-file.ts'
import { runMonitor } from '../monitor/run-monitor.ts'
import type { JobOrder, Tell } from './job-messages.ts'
import type { MonitorProgress } from './monitor-protocol.ts'

export function run({ text, file }: JobOrder, tell: Tell, signal: AbortSignal): Promise<void> {
  const progress: MonitorProgress = { kind: 'monitor', status: null, stored: 0 }
  return runMonitor(checkMonitor(text, file), {
    signal,
    onActivity: (activity) => tell({ activity }),
    warn: (note) => tell({ note }),
    onStatus: (status) => tell({ activity: status.stall ?? '', progress: Object.assign(progress, { status }) }),
    onStored: (seq) => tell({ progress: Object.assign(progress, { stored: Math.max(progress.stored, seq) }) }),
  })
}
