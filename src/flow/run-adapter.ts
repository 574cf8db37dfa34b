import { Adapter } from '../adapter/adapter.ts'
import type { AdapterEvent } from '../model/adapter-status.ts'
import { unlessAborted } from '../model/time.ts'
import { loadSink } from '../sinks/sinks.ts'
import { Reporter } from './reports.ts'
import type { AdapterPlan } from './step-options.ts'

const STATISTICS_PERIOD_MS = 1000
/** A wait that lasts this many periods is worth a warning. */
const STALLED_PERIODS = 30

export interface AdapterWatch {
  /** Stops it gracefully. */
  signal: AbortSignal
  onEvent(event: AdapterEvent): void
  onStderr?(bytes: Buffer): void
}

/** Runs an adapter to its end and publishes its reports. Rejects with the cause if it fails. */
export async function runAdapter(plan: AdapterPlan, watch: AdapterWatch): Promise<'finished' | 'stopped'> {
  const { options, statusTopic, statisticsTopic } = plan
  const { signal, onEvent, onStderr } = watch
  const warn = (message: string): void => onEvent({ kind: 'warning', message })
  const open = (topic: string): Promise<Reporter> => Reporter.open({ ...options, topic }, warn, signal)
  await using status = await open(statusTopic)
  await using apart = statisticsTopic === statusTopic ? undefined : await open(statisticsTopic)
  const figures = apart ?? status

  let adapter: Adapter | undefined
  let lastTail = ''
  let stalledPeriods = 0
  const tell = (event: AdapterEvent): void => {
    status.publish(event)
    onEvent(event)
  }
  const publishStatistics = (): void => {
    if (!adapter) return
    const { stderr: tail, ...statistics } = adapter.statistics()
    if (tail !== lastTail) status.publish({ kind: 'stderr', tail })
    lastTail = tail
    figures.publish({ kind: 'statistics', statistics })
    stalledPeriods = statistics.stall ? stalledPeriods + 1 : 0
    if (stalledPeriods === STALLED_PERIODS) tell({ kind: 'warning', message: `${statistics.stall}` })
  }
  tell({ kind: 'state', state: 'starting' })
  await using running = new Adapter({
    ...options,
    openWriter: async (place) => (await loadSink(place.kind)).writer(place),
    onStderr,
    onEvent(event: AdapterEvent): void {
      // A reader that stops at the last state has then seen the last figures.
      if (event.kind === 'state' && ['finished', 'stopped', 'failed'].includes(event.state)) publishStatistics()
      tell(event)
    },
  })
  adapter = running
  const timer = setInterval(publishStatistics, STATISTICS_PERIOD_MS)
  await unlessAborted(running.done, signal)
    .catch(() => running.stop())
    .finally(() => clearInterval(timer))
  const ending = await running.done
  if (ending === 'failed') throw running.failure
  return ending
}
