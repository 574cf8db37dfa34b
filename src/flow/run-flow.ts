import { resolve } from 'node:path'
import type { Place } from '../model/sink.ts'
import { nowMs } from '../model/time.ts'
import type { FlowSummary } from './events.ts'
import type { Flow } from './flow-file.ts'
import type { FlowOptions } from './flow-options.ts'
import { resultId, writersOf } from './graph.ts'
import { createLayout, layOut } from './layout.ts'
import { readReports } from './reports.ts'
import { Resources } from './resources.ts'
import { openResultFile, type ResultFile, resultStream } from './result-file.ts'
import { collectTable, collectTopic } from './results.ts'
import { openSite } from './site.ts'
import { openSources, sendSource } from './sources.ts'
import { StepProcess } from './step-process.ts'
import { Tasks } from './tasks.ts'

const PROGRESS_PERIOD_MS = 500

/** Runs a flow to its end. However it ends, it settles only once nothing of it is left. */
export async function runFlow(flow: Flow, options: FlowOptions): Promise<FlowSummary> {
  const summary = await runAndRemove(flow, options)
  options.onEvent({ type: 'finished', summary })
  return summary
}

async function runAndRemove(flow: Flow, options: FlowOptions): Promise<FlowSummary> {
  const { onEvent } = options
  await using resources = new Resources()
  const sources = await openSources(flow, options.signal)
  for (const { id, lines } of sources)
    for (const message of lines.notes()) onEvent({ type: 'warning', node: id, message })
  const files: ResultFile[] = []
  for (const { file } of flow.results)
    files.push(resources.use(file ? await openResultFile(resolve(flow.directory, file)) : resultStream(options.stdout)))
  const site = await openSite(flow, options, resources)
  const layout = layOut(flow, site)
  await createLayout(flow, layout, site, options, resources)

  const tasks = resources.use(new Tasks([options.signal, site.broken]))
  const { signal } = tasks
  onEvent({ type: 'activity', text: 'Starting the adapters' })
  const steps = layout.plans.map((plan) => new StepProcess(plan.options.id, plan, onEvent))
  tasks.start(async () => {
    for await (const report of readReports(site.broker, layout.reportTopic, signal))
      steps.find(({ name }) => name === report.id)?.take(report)
  })
  const stepsFinished = Promise.all(steps.map((step) => tasks.start(() => step.run(site, signal))))
  await Promise.all(steps.map((step) => step.ready(signal)))

  onEvent({ type: 'started' })
  const startMs = nowMs()
  const counted = (node: string, work: (tally: { records: number }) => Promise<void>): Promise<number> => {
    const tally = { records: 0 }
    const show = (done = false): void => onEvent({ type: 'progress', node, records: tally.records, done })
    const timer = setInterval(show, PROGRESS_PERIOD_MS)
    const run = async (): Promise<void> => {
      await work(tally).finally(() => clearInterval(timer))
      show(true)
    }
    return tasks.start(run).then(() => tally.records)
  }
  const sent = sources.map(async (source) => ({
    file: source.keys.file,
    records: await counted(source.id, (tally) =>
      sendSource(source, layout.destinationOf(source.keys.topic), tally, signal),
    ),
  }))
  const received = flow.results.map(async ({ topic, table = '', file = null, framing }, index) => ({
    from: topic ?? table,
    file,
    records: await counted(resultId(index), async (tally) => {
      const collection = { file: files[index] as ResultFile, framing, tally }
      if (topic) return collectTopic(layout.destinationOf(topic), writersOf(flow, topic).length, collection, signal)
      await stepsFinished
      signal.throwIfAborted()
      return collectTable(layout.places.find(({ name }) => name === table) as Place, collection, signal)
    }),
  }))
  const [sourceCounts, results] = await Promise.all([Promise.all(sent), Promise.all(received), stepsFinished])
  signal.throwIfAborted()
  const elapsedMs = nowMs() - startMs
  for (const file of files) await file.keep()
  const repeated = steps.filter(({ hasRepeated }) => hasRepeated).map(({ name }) => name)
  return { elapsedMs, sources: sourceCounts, results, repeated }
}
