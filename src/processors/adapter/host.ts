// The process that runs the adapter for one trial after another, so that it is as warm as the engines.
import type { Job, JobHost } from '../../model/job.ts'
import { WRITES_IN_FLIGHT } from '../../model/sink.ts'
import { serveControl } from '../../runtimes/control-channel.ts'
import { TrialAdapter } from './trial-adapter.ts'

let current: TrialAdapter | undefined

function running(): TrialAdapter {
  if (!current) throw new Error('no job is running')
  return current
}

serveControl<JobHost>({
  async start(job: Job): Promise<Record<string, string>> {
    current = new TrialAdapter(job)
    const effective = {
      ...current.tuning,
      progress: job.task.program.progress,
      writesInFlight: WRITES_IN_FLIGHT,
    }
    return Object.fromEntries(Object.entries(effective).map(([name, value]) => [name, String(value)]))
  },

  hold: async () => running().session.hold(),
  release: async () => running().session.release(),
  reachPhase: async (phase: number) => running().reachPhase(phase),
  progress: async () => running().progress(),

  async stop(): Promise<void> {
    await current?.[Symbol.asyncDispose]()
    current = undefined
  },
})
