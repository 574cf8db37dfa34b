import { resolve } from 'node:path'
import { loadFlow } from '../flow/check-flow.ts'
import type { FlowEvent, FlowSummary } from '../flow/events.ts'
import { type Flow, runtimeChoice } from '../flow/flow-file.ts'
import { graphOf } from '../flow/graph.ts'
import { runFlow } from '../flow/run-flow.ts'
import { openSources } from '../flow/sources.ts'
import { InputError } from '../model/errors.ts'
import { formatCount, formatDuration } from '../model/units.ts'
import { interruptibly } from './interrupt.ts'
import { StatusLine } from './status-line.ts'

export interface FlowFlags {
  runtime?: string
  logs?: string
  dryRun?: boolean
}

export function flow(file: string, { runtime, logs, dryRun }: FlowFlags): Promise<void> {
  return interruptibly(async (signal) => {
    const written = await loadFlow(file)
    const choice = runtimeChoice.safeParse(runtime ?? written.runtime)
    if (!choice.success) throw new InputError(`--runtime: ${choice.error.issues[0]?.message}`)
    const flow = { ...written, runtime: choice.data }
    if (dryRun) {
      await openSources(flow, signal)
      return listParts(flow)
    }
    using line = new StatusLine()
    const onEvent = progressOn(line, flow)
    // A reader such as `head` may have seen enough. The failed write then ends the flow in good order.
    process.stdout.on('error', () => {})
    const options = { signal, onEvent, stdout: process.stdout, logDirectory: logs && resolve(logs) }
    await runFlow(flow, options).catch((error) => {
      if (error?.code !== 'EPIPE') throw error
    })
  })
}

function labelsOf(flow: Flow): (id: string) => string {
  const { nodes } = graphOf(flow)
  return (id) => nodes.find((node) => node.id === id)?.label ?? id
}

function listParts(flow: Flow): void {
  const labelOf = labelsOf(flow)
  for (const { from, to, topic } of graphOf(flow).edges)
    console.log(`${labelOf(from)} → ${topic ? `[${topic}] → ` : ''}${labelOf(to)}`)
}

function progressOn(line: StatusLine, flow: Flow): (event: FlowEvent) => void {
  const labelOf = labelsOf(flow)
  const counts = new Map(graphOf(flow).nodes.flatMap(({ id, kind }) => (kind === 'table' ? [] : [[id, 0]])))
  // A line that is redrawn would be mixed up with the results.
  const sharesTerminal = process.stdout.isTTY && flow.results.some(({ file }) => !file)
  let hasStarted = false
  const count = (node: string, records: number): void => {
    counts.set(node, records)
    const parts = [...counts].map(([id, value]) => `${labelOf(id)} ${formatCount(value)}`)
    if (hasStarted && !sharesTerminal) line.show(`Records: ${parts.join(', ')}`)
  }
  return (event) => {
    if (event.type === 'activity') line.show(event.text)
    if (event.type === 'started') {
      hasStarted = true
      line.log('Every adapter is ready.')
    }
    if (event.type === 'warning') line.log(`${labelOf(event.node)}: ${event.message}`)
    if (event.type === 'state' && event.state === 'restarting') line.log(`${event.node} restarts. ${event.reason}`)
    if (event.type === 'statistics') count(event.node, event.statistics.recordsOut)
    if (event.type === 'progress') count(event.node, event.records)
    if (event.type === 'finished') line.log(describe(event.summary))
  }
}

function describe({ elapsedMs, sources, results, repeated }: FlowSummary): string {
  const records = (count: number): string => `${formatCount(count)} record${count === 1 ? '' : 's'}`
  return [
    `Finished in ${formatDuration(elapsedMs)}.`,
    ...sources.map(({ file, records: count }) => `  ${records(count)} from ${file}`),
    ...results.map(({ from, file, records: count }) => `  ${records(count)} of ${from} to ${file ?? 'stdout'}`),
    ...repeated.map((name) => `${name} read some input again, so its output may hold duplicates.`),
  ].join('\n')
}
