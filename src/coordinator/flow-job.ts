import { Writable } from 'node:stream'
import { checkFlow } from '../flow/check-flow.ts'
import type { FlowEvent, FlowSummary } from '../flow/events.ts'
import { runFlow } from '../flow/run-flow.ts'
import { InputError } from '../model/errors.ts'
import type { JobOrder, Tell } from './job-messages.ts'
import type { NodeStatus } from './protocol.ts'

const OUTPUT_BYTES = 16_384
const TELL_EVERY_MS = 250

export async function run({ text, file }: JobOrder, tell: Tell, signal: AbortSignal): Promise<void> {
  const check = checkFlow(text, file)
  if (!check.ok) throw new InputError(check.problems[0]?.message)
  const nodes = new Map<string, NodeStatus>()
  let output = Buffer.alloc(0)
  let summary: FlowSummary | null = null
  let hasChanged = false

  const labelOf = (node: string): string => check.graph.nodes.find(({ id }) => id === node)?.label ?? node

  function update(node: string, change: NodeStatus): void {
    nodes.set(node, { ...nodes.get(node), ...change })
    hasChanged = true
  }

  function onEvent(event: FlowEvent): void {
    if (event.type === 'activity') tell({ activity: event.text })
    if (event.type === 'started') tell({ activity: '' })
    if (event.type === 'warning') tell({ note: `${labelOf(event.node)}: ${event.message}` })
    if (event.type === 'state') update(event.node, { state: event.state, reason: event.reason })
    if (event.type === 'stderr') update(event.node, { stderr: event.tail })
    if (event.type === 'progress')
      update(event.node, { records: event.records, state: event.done ? 'finished' : 'running' })
    if (event.type !== 'statistics') return
    const { stderr: _, ...statistics } = event.statistics
    const { recordsInPerSecond: inPerSecond, recordsOutPerSecond: outPerSecond, latencyMs, lag } = statistics
    const latency = { p50Ms: latencyMs?.p50 ?? null, p99Ms: latencyMs?.p99 ?? null }
    update(event.node, { statistics })
    tell({ sample: { atMs: event.timeMs, node: event.node, inPerSecond, outPerSecond, lag, ...latency } })
  }

  const stdout = new Writable({
    write(chunk: Buffer, _encoding, done): void {
      output = Buffer.concat([output, chunk.subarray(-OUTPUT_BYTES)]).subarray(-OUTPUT_BYTES)
      hasChanged = true
      done()
    },
  })

  const tellProgress = (): void => {
    // A line that has lost its start would read as another record.
    const from = output.length === OUTPUT_BYTES ? output.subarray(0, -1).indexOf('\n') + 1 : 0
    const tail = output.toString('utf8', from)
    tell({ progress: { kind: 'flow', graph: check.graph, nodes: [...nodes], output: tail, summary } })
    hasChanged = false
  }

  const ticker = setInterval(() => hasChanged && tellProgress(), TELL_EVERY_MS)
  try {
    summary = await runFlow(check.flow, { signal, onEvent, stdout })
  } finally {
    clearInterval(ticker)
    tellProgress()
  }
}
