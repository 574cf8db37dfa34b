import type { Scenario } from '../model/scenario.ts'
import type { Workload, WorkloadFamily } from '../model/workload.ts'
import { openCowWorkload } from './cows/workload.ts'
import { openMonitoringWorkload } from './monitoring/workload.ts'
import { openProgramWorkload } from './program/workload.ts'
import type { WorkloadRequest } from './workload-keys.ts'

type Opened = Promise<Workload | WorkloadFamily>
type Open = (request: WorkloadRequest, signal: AbortSignal) => Opened

const openCows: Open = ({ input }, signal) => openCowWorkload(input, signal)

/** By the key of `input` that calls for it. */
const workloads: Record<string, Open> = {
  lines: openProgramWorkload,
  plugs: openProgramWorkload,
  events: openMonitoringWorkload,
}

/** The workload that a scenario calls for. It checks the whole input before it resolves. */
export function openWorkloadOf(
  scenario: Pick<Scenario, 'input' | 'workload' | 'output' | 'points'>,
  signal: AbortSignal,
): Opened {
  const { input, workload, output, points } = scenario
  const namesProgram = workload || output || points.some(({ settings }) => settings.command)
  const open = Object.entries(workloads).find(([kind]) => kind in input)?.[1]
  return (open ?? (namesProgram ? openProgramWorkload : openCows))(scenario as WorkloadRequest, signal)
}
