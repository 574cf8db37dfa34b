import type { Scenario } from '../model/scenario.ts'
import type { Workload, WorkloadFamily } from '../model/workload.ts'
import { openCowWorkload } from './cows/workload.ts'
import { openMonitoringWorkload } from './monitoring/workload.ts'
import { openProgramWorkload } from './program/workload.ts'
import { type ProgramInput, programInputOf } from './program-inputs.ts'
import type { WorkloadRequest } from './workload-keys.ts'

type Opened = Promise<Workload | WorkloadFamily>
type Open = (request: WorkloadRequest, signal: AbortSignal) => Opened

const openCows: Open = ({ input }, signal) => openCowWorkload(input, signal)

/** By the key of `input` that calls for it. */
const workloads: Record<ProgramInput, Open> = {
  lines: openProgramWorkload,
  plugs: openProgramWorkload,
  events: openMonitoringWorkload,
}

/** The workload that a scenario calls for. It checks the whole input before it resolves. */
export function openWorkloadOf(
  scenario: Pick<Scenario, 'input' | 'workload' | 'output' | 'points'>,
  signal: AbortSignal,
): Opened {
  const { workload, output, points } = scenario
  const namesProgram = workload || output || points.some(({ settings }) => settings.command)
  const kind = programInputOf(scenario)
  const open = kind ? workloads[kind] : namesProgram ? openProgramWorkload : openCows
  return open(scenario as WorkloadRequest, signal)
}
