import type { FlowEdge, FlowGraph, FlowNode } from '../../flow/graph.ts'

export interface Layout {
  width: number
  height: number
  nodes: (FlowNode & { x: number; y: number; width: number })[]
  /** `x` and `y` are the middle, where the topic's name goes. */
  edges: (FlowEdge & { path: string; x: number; y: number })[]
}

const LEAST_WIDTH = 150
const MOST_WIDTH = 230
const GAP_BETWEEN_PEERS = 16

/** Left to right if that fits in `room`, and otherwise top to bottom. */
export function layOut({ nodes, edges }: FlowGraph, room: number, nodeHeight: number): Layout {
  const depths = Math.max(...nodes.map(({ depth }) => depth)) + 1
  const layers = Array.from({ length: depths }, (_, depth) => nodes.filter((node) => node.depth === depth))
  const depthOf = new Map(nodes.map(({ id, depth }) => [id, depth]))
  // An edge that skips a layer takes a place in it, so that it never runs behind a node.
  const places: (FlowNode | FlowEdge)[][] = layers.map((layer, depth) => [
    ...layer,
    ...edges.filter(({ from, to }) => (depthOf.get(from) ?? 0) < depth && depth < (depthOf.get(to) ?? 0)),
  ])
  const peers = Math.max(...places.map(({ length }) => length))
  const share = (count: number, gap: number): number => Math.floor((room - (count - 1) * gap) / count)
  const isAcross = share(depths, 84) >= LEAST_WIDTH
  const gap = isAcross ? 84 : 48
  const fitting = isAcross ? share(depths, gap) : share(peers, GAP_BETWEEN_PEERS)
  const nodeWidth = Math.max(LEAST_WIDTH - 20, Math.min(MOST_WIDTH, fitting))
  // Along is the direction of the data, and aside is at right angles to it.
  const [length, breadth] = isAcross ? [nodeWidth, nodeHeight] : [nodeHeight, nodeWidth]
  const xy = (along: number, aside: number): { x: number; y: number } =>
    isAcross ? { x: along, y: aside } : { x: aside, y: along }
  const along = (depth: number): number => depth * (length + gap)
  const aside = (depth: number, item: FlowNode | FlowEdge): number => {
    const layer = places[depth] ?? []
    return (layer.indexOf(item) + (peers - layer.length) / 2) * (breadth + GAP_BETWEEN_PEERS)
  }

  function place(node: FlowNode): Layout['nodes'][number] {
    const { x, y } = xy(along(node.depth), aside(node.depth, node))
    const hasRowToItself = !isAcross && peers > 1 && places[node.depth]?.length === 1
    const width = hasRowToItself ? MOST_WIDTH : nodeWidth
    return { ...node, x: x - (width - nodeWidth) / 2, y, width }
  }

  function route(edge: FlowEdge): Layout['edges'][number] {
    const [from, to] = [edge.from, edge.to].map((id) => nodes.find((node) => node.id === id)) as [FlowNode, FlowNode]
    const middle = (depth: number): number =>
      aside(depth, depth === from.depth ? from : depth === to.depth ? to : edge) + breadth / 2
    const point = (along: number, aside: number): string => Object.values(xy(along, aside)).join(' ')
    let path = ''
    for (let depth = from.depth; depth < to.depth; depth++) {
      const [start, a, b] = [along(depth) + length, middle(depth), middle(depth + 1)]
      const [half, end] = [start + gap / 2, start + gap - 8]
      path += `${path ? 'L' : 'M'}${point(start, a)}C${point(half, a)} ${point(half - 8, b)} ${point(end, b)}l${point(6, 0)}`
    }
    return {
      ...edge,
      path,
      ...xy(along(from.depth + 1) - gap / 2 - 3, (middle(from.depth) + middle(from.depth + 1)) / 2),
    }
  }

  const size = xy(along(depths) - gap, peers * (breadth + GAP_BETWEEN_PEERS) - GAP_BETWEEN_PEERS)
  return {
    width: size.x,
    height: size.y,
    nodes: nodes.map(place),
    edges: edges.map(route),
  }
}
