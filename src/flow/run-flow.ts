import { resolve } from 'node:path'
import { nowMs } from '../model/time.ts'
import type { FlowSummary } from './events.ts'
import type { Flow } from './flow-file.ts'
import type { FlowOptions } from './flow-options.ts'
import { createLayout, type Layout, layOut } from './layout.ts'
import { moveRecords } from './move-records.ts'
import { readReports } from './reports.ts'
import { openResultFile, type ResultFile, resultStream } from './result-file.ts'
import { openSite, type Site } from './site.ts'
import { openSources } from './sources.ts'
import { StepProcess } from './step-process.ts'
import { Tasks } from './tasks.ts'

/** Runs a flow to its end. However it ends, it settles only once nothing of it is left. */
export async function runFlow(flow: Flow, options: FlowOptions): Promise<FlowSummary> {
  const summary = await runAndRemove(flow, options)
  options.onEvent({ type: 'finished', summary })
  return summary
}

async function runAndRemove(flow: Flow, options: FlowOptions): Promise<FlowSummary> {
  const { signal, onEvent, stdout } = options
  await using resources = new AsyncDisposableStack()
  const sources = await openSources(flow, signal)
  for (const { id, lines } of sources) {
    for (const message of lines.notes()) onEvent({ type: 'warning', node: id, message })
  }
  const files: ResultFile[] = []
  for (const { file } of flow.results)
    files.push(resources.use(file ? await openResultFile(resolve(flow.directory, file)) : resultStream(stdout)))
  const site = await openSite(flow, options, resources)
  const layout = layOut(flow, site)
  await createLayout(flow, layout, site, options, resources)

  onEvent({ type: 'activity', text: 'Starting the adapters' })
  const tasks = resources.use(new Tasks([signal, site.broken]))
  const steps = layout.plans.map((plan) => new StepProcess(plan, onEvent))
  const stepsEnded = runSteps(steps, layout, site, tasks)
  await Promise.all(steps.map((step) => step.ready(tasks.signal)))

  onEvent({ type: 'started' })
  const startMs = nowMs()
  const counts = await moveRecords({ flow, layout, sources, files, tasks, stepsEnded, onEvent })
  await stepsEnded
  const elapsedMs = nowMs() - startMs
  tasks.signal.throwIfAborted()
  for (const file of files) await file.keep()
  return { elapsedMs, ...counts, repeated: steps.filter(({ hasRepeated }) => hasRepeated).map(({ name }) => name) }
}

async function runSteps(steps: readonly StepProcess[], layout: Layout, site: Site, tasks: Tasks): Promise<void> {
  const { signal } = tasks
  void tasks.start(async () => {
    for await (const report of readReports(site.broker, layout.reportTopic, signal))
      steps.find(({ name }) => name === report.id)?.take(report)
  })
  await Promise.all(steps.map((step) => tasks.start(() => step.run(site, signal))))
}
