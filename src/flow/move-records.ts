import type { Place } from '../model/sink.ts'
import type { FlowEvent, FlowSummary } from './events.ts'
import type { Flow } from './flow-file.ts'
import { resultId, writersOf } from './graph.ts'
import type { Layout } from './layout.ts'
import type { ResultFile } from './result-file.ts'
import { Collection, collectTable, collectTopic } from './results.ts'
import { type Source, sendSource, type Tally } from './sources.ts'
import type { Tasks } from './tasks.ts'

const PROGRESS_PERIOD_MS = 500

/** A flow whose steps are all ready. */
export interface ReadyFlow {
  flow: Flow
  layout: Layout
  sources: readonly Source[]
  /** One for each result. */
  files: readonly ResultFile[]
  tasks: Tasks
  stepsEnded: Promise<void>
  onEvent(event: FlowEvent): void
}

/** Sends the sources and collects the results, as tasks. The counts are whole only if no task has failed. */
export async function moveRecords(ready: ReadyFlow): Promise<Pick<FlowSummary, 'sources' | 'results'>> {
  const { flow, layout, files, tasks, stepsEnded } = ready
  const { signal } = tasks
  const sent = ready.sources.map(async (source) => {
    const { file, topic } = source.keys
    const send = (tally: Tally): Promise<void> => sendSource(source, layout.destinationOf(topic), tally, signal)
    return { file, records: await counted(source.id, send, ready) }
  })
  const received = flow.results.map(async ({ topic, table = '', file = null, framing }, index) => {
    const collect = async (tally: Tally): Promise<void> => {
      const collection = new Collection(topic ?? table, framing, files[index] as ResultFile, tally)
      if (topic) return collectTopic(layout.destinationOf(topic), writersOf(flow, topic).length, collection, signal)
      await stepsEnded
      signal.throwIfAborted()
      return collectTable(layout.places.find(({ name }) => name === table) as Place, collection, signal)
    }
    return { from: topic ?? table, file, records: await counted(resultId(index), collect, ready) }
  })
  return { sources: await Promise.all(sent), results: await Promise.all(received) }
}

async function counted(node: string, work: (tally: Tally) => Promise<void>, ready: ReadyFlow): Promise<number> {
  const tally = { records: 0 }
  const show = (done = false): void => ready.onEvent({ type: 'progress', node, records: tally.records, done })
  const timer = setInterval(show, PROGRESS_PERIOD_MS)
  await ready.tasks.start(async () => {
    await work(tally).finally(() => clearInterval(timer))
    show(true)
  })
  return tally.records
}
