import { Box, ButtonBase, Typography } from '@mui/material'
import { type ReactNode, useLayoutEffect, useRef, useState } from 'react'
import type { NodeStatus } from '../../coordinator/protocol.ts'
import type { FlowGraph, FlowNode } from '../../flow/graph.ts'
import { brief, counted } from '../parts/format.ts'
import { StateChip, toneOf } from '../parts/state-chip.tsx'
import { changeParams } from '../shell/route.ts'
import { MONOSPACE } from '../shell/theme.ts'
import { layOut } from './diagram-layout.ts'

interface Props {
  graph: FlowGraph
  /** By node, if the flow has been started. */
  statuses?: ReadonlyMap<string, NodeStatus>
  chosen?: string
}

const topicStyle = {
  position: 'absolute',
  translate: '-50% -50%',
  maxWidth: 68,
  px: 0.5,
  borderRadius: 0.5,
  font: `11px/16px ${MONOSPACE}`,
  color: 'text.secondary',
  bgcolor: 'background.paper',
}

export function FlowDiagram({ graph, statuses, chosen }: Props): ReactNode {
  const frame = useRef<HTMLElement>(null)
  const [room, setRoom] = useState(0)
  useLayoutEffect(() => {
    const element = frame.current as HTMLElement
    const observer = new ResizeObserver(() => setRoom(element.clientWidth))
    observer.observe(element)
    setRoom(element.clientWidth)
    return () => observer.disconnect()
  }, [])
  const nodeHeight = statuses ? 92 : 60
  const { width, height, nodes, edges } = layOut(graph, room, nodeHeight)
  return (
    <Box ref={frame} sx={{ overflowX: 'auto' }}>
      <Box sx={{ position: 'relative', mx: 'auto', color: 'text.disabled' }} style={{ width, height }}>
        <svg width={width} height={height} aria-hidden="true" style={{ position: 'absolute' }}>
          <marker id="arrow" viewBox="0 0 8 8" refX={7} refY={4} markerWidth={6} markerHeight={6} orient="auto">
            <path d="M0 0l8 4-8 4z" fill="#9aa3ad" />
          </marker>
          {edges.map(({ from, to, topic, path }) => (
            <path
              key={`${from} ${to} ${topic}`}
              d={path}
              fill="none"
              stroke="#9aa3ad"
              strokeWidth={1.5}
              markerEnd="url(#arrow)"
            />
          ))}
        </svg>
        {edges.map(
          ({ from, to, topic, x, y }) =>
            topic && (
              <Typography
                key={`${from} ${to} ${topic}`}
                noWrap
                title={`Topic ${topic}`}
                sx={topicStyle}
                style={{ left: x, top: y }}
              >
                {topic}
              </Typography>
            ),
        )}
        {nodes.map(({ x, y, width, ...node }) => (
          <div key={node.id} style={{ position: 'absolute', left: x, top: y, width, height: nodeHeight }}>
            <Node node={node} status={statuses && (statuses.get(node.id) ?? {})} isChosen={node.id === chosen} />
          </div>
        ))}
      </Box>
    </Box>
  )
}

function Node({ node, status, isChosen }: { node: FlowNode; status?: NodeStatus; isChosen: boolean }): ReactNode {
  const { id, kind, label, detail } = node
  const isStep = kind === 'step'
  const edge = isStep ? `${toneOf(status?.state) ?? 'primary'}.main` : 'divider'
  const asButton = isStep && status && { 'aria-pressed': isChosen, onClick: () => changeParams({ node: id }) }
  return (
    <Box
      component={asButton ? ButtonBase : 'div'}
      {...asButton}
      data-node={id}
      title={`${label}\n${detail}`}
      sx={{
        width: 1,
        height: 1,
        px: 1.5,
        display: 'grid',
        gridTemplateColumns: '100%',
        alignContent: 'center',
        textAlign: 'left',
        fontFamily: 'inherit',
        color: 'text.primary',
        bgcolor: isChosen
          ? 'rgba(var(--mui-palette-primary-mainChannel) / 0.08)'
          : `background.${isStep ? 'paper' : 'default'}`,
        border: 1,
        borderRadius: 1,
        borderColor: edge,
        outline: isChosen ? '2px solid' : undefined,
        outlineOffset: -2,
        outlineColor: edge,
      }}
    >
      <Typography component="span" noWrap sx={{ fontSize: 14, fontWeight: 650 }}>
        {label}
      </Typography>
      <Typography
        component="span"
        noWrap
        sx={{ fontSize: 12, color: 'text.secondary', fontFamily: isStep ? MONOSPACE : undefined }}
      >
        {isStep ? detail : [kind, detail].filter(Boolean).join(', ')}
      </Typography>
      {status && (
        <Box component="span" sx={{ display: 'flex', alignItems: 'center', gap: 1, mt: 1, height: 22 }}>
          {isStep && <StateChip state={status.state ?? 'waiting'} />}
          <Typography variant="caption" noWrap sx={{ fontVariantNumeric: 'tabular-nums' }}>
            {status.statistics && `${brief(status.statistics.recordsIn)} → ${brief(status.statistics.recordsOut)}`}
            {status.records !== undefined && counted(status.records, 'record')}
          </Typography>
        </Box>
      )}
    </Box>
  )
}
