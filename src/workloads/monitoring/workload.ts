import type { WorkloadFamily } from '../../model/workload.ts'
import { programSchema } from '../program/keys.ts'
import { openProgramWorkload } from '../program/workload.ts'
import type { WorkloadRequest } from '../workload-keys.ts'
import { archivedEvents } from './archived-events.ts'
import { resultColumns } from './event.ts'
import { eventsSchema } from './keys.ts'
import { builtInCommand } from './program.ts'
import { seededEvents } from './seeded-events.ts'

/** The monitor's program over its events. A scenario may put a program of its own in that place. */
export async function openMonitoringWorkload(request: WorkloadRequest, signal: AbortSignal): Promise<WorkloadFamily> {
  const events = eventsSchema.parse(request.input.events)
  const source = typeof events === 'string' ? await archivedEvents(events) : seededEvents(events)
  if (request.workload?.command) return openProgramWorkload(request, signal, source)
  const command = builtInCommand()
  const workload = programSchema.parse({ ...request.workload, command, progress: 'line', separator: '\t' })
  const family = await openProgramWorkload(
    { ...request, workload, output: request.output ?? resultColumns },
    signal,
    source,
  )
  // A stored run names no path of the machine that made it.
  const { notes } = family.summary
  family.summary.notes = notes.map((note) => note.replace(command.join(' '), "the monitor's sliding windows"))
  return family
}
