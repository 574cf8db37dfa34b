import type { Flow } from './flow-file.ts'

export interface FlowNode {
  /** A step's name, or `source:N`, `result:N` or `table:NAME`. */
  id: string
  kind: 'source' | 'step' | 'table' | 'result'
  label: string
  /** Such as a step's command. */
  detail: string
  /** 0 for a source. Every edge leads to a deeper node, so this can be a diagram's column. */
  depth: number
}

export interface FlowEdge {
  from: string
  to: string
  /** Null for rows on their way into or out of a table. */
  topic: string | null
}

export interface FlowGraph {
  nodes: FlowNode[]
  edges: FlowEdge[]
}

export const sourceId = (index: number): string => `source:${index + 1}`
export const resultId = (index: number): string => `result:${index + 1}`
const tableId = (name: string): string => `table:${name}`

/** The sources and steps that write to a topic. */
export function writersOf({ source, steps }: Flow, topic: string): string[] {
  return [
    ...source.flatMap((each, index) => (each.topic === topic ? [sourceId(index)] : [])),
    ...Object.keys(steps).filter((name) => steps[name]?.outputs.some((output) => output.topic === topic)),
  ]
}

export function edgesOf(flow: Flow): FlowEdge[] {
  const into = (to: string, topic: string): FlowEdge[] => writersOf(flow, topic).map((from) => ({ from, to, topic }))
  return [
    ...Object.entries(flow.steps).flatMap(([name, { inputs, outputs }]) => [
      ...inputs.flatMap(({ topic }) => into(name, topic)),
      ...outputs.flatMap(({ table }) => (table ? [{ from: name, to: tableId(table), topic: null }] : [])),
    ]),
    ...flow.results.flatMap(({ topic, table = '' }, index) =>
      topic ? into(resultId(index), topic) : [{ from: tableId(table), to: resultId(index), topic: null }],
    ),
  ]
}

/** Takes a checked flow, which has no cycle. */
export function graphOf(flow: Flow): FlowGraph {
  const edges = edgesOf(flow)
  const depths = new Map<string, number>()
  const depthOf = (id: string): number => {
    const depth =
      depths.get(id) ?? Math.max(0, ...edges.filter(({ to }) => to === id).map(({ from }) => depthOf(from) + 1))
    depths.set(id, depth)
    return depth
  }
  const node = (id: string, kind: FlowNode['kind'], label: string, detail: string): FlowNode => ({
    id,
    kind,
    label,
    detail,
    depth: depthOf(id),
  })
  const steps = Object.entries(flow.steps)
  const nodes = [
    ...flow.source.map(({ file, rate }, index) =>
      node(sourceId(index), 'source', file, rate ? `${rate} a second` : ''),
    ),
    ...steps.map(([name, { command }]) => node(name, 'step', name, command.join(' '))),
    ...steps.flatMap(([, { outputs }]) =>
      outputs.flatMap(({ table, store = '' }) => (table ? [node(tableId(table), 'table', table, store)] : [])),
    ),
    ...flow.results.map(({ file }, index) => node(resultId(index), 'result', file ?? 'stdout', '')),
  ]
  return { nodes, edges }
}
