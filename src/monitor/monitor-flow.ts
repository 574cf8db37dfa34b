import { type Flow, flowSchema } from '../flow/flow-file.ts'
import { resultColumns } from '../workloads/monitoring/event.ts'
import { builtInCommand } from '../workloads/monitoring/program.ts'
import type { MonitorConfig } from './monitor-file.ts'

/** The monitor's program between its events and its table. A live run and a replay share it, and so their rows. */
export function flowOf(config: MonitorConfig, eventsFile = 'events', resultFile?: string): Flow {
  const { command = builtInCommand(config.window), store, table, runtime, kafka, stores, directory } = config
  const outputs = { store, table, columns: resultColumns }
  const flow = flowSchema.parse({
    source: { file: eventsFile, topic: 'events' },
    steps: { program: { command, progress: 'line', inputs: 'events', outputs } },
    results: { table, file: resultFile },
  })
  return { ...flow, name: 'monitor', runtime, kafka, stores, directory }
}
