import { Alert, Box } from '@mui/material'
import type { ReactNode } from 'react'
import type { FlowProgress, JobStatus, NodeStatus, StepSample } from '../../coordinator/protocol.ts'
import type { FlowSummary } from '../../flow/events.ts'
import type { FlowGraph } from '../../flow/graph.ts'
import { clock, count, counted, duration } from '../parts/format.ts'
import { Card, Columns, Figure, Hint } from '../parts/layout.tsx'
import { LogText } from '../parts/log-text.tsx'
import { FlowCharts } from './flow-charts.tsx'
import { FlowDiagram } from './flow-diagram.tsx'
import { useNow } from './use-now.ts'

interface Props {
  status: JobStatus<FlowProgress>
  samples: readonly StepSample[]
  chosen: string | undefined
}

export function FlowRun({ status, samples, chosen }: Props): ReactNode {
  const { graph, nodes, output, summary } = status.progress
  const hasEnded = status.endedAtMs !== null
  const statuses = new Map(nodes.map(([id, node]) => [id, hasEnded ? ended(node) : node]))
  const steps = stepsOf(graph)
  const failed = steps.find((id) => statuses.get(id)?.state === 'failed')
  const step = steps.find((id) => id === chosen) ?? failed ?? steps[0] ?? ''
  const elapsed = clock(useNow(status) - status.startedAtMs)
  const details = <Step name={step} status={statuses.get(step) ?? {}} hasEnded={hasEnded} />
  return (
    <>
      {summary && <Summary {...summary} />}
      <Card title="Steps" hint={[elapsed, status.activity].filter(Boolean).join(' · ')}>
        <FlowDiagram graph={graph} statuses={statuses} chosen={step} />
      </Card>
      {failed && details}
      {samples.length > 0 && <FlowCharts steps={steps.join('\n')} samples={samples} startedAtMs={status.startedAtMs} />}
      {!failed && details}
      {output && (
        <Card title="Output" hint="the last lines of stdout">
          <LogText label="Output" text={output} />
        </Card>
      )}
    </>
  )
}

const stepsOf = ({ nodes }: FlowGraph): string[] => nodes.filter(({ kind }) => kind === 'step').map(({ id }) => id)

/** An adapter that went down with its flow could not say so. */
const ended = (node: NodeStatus): NodeStatus =>
  node.state === 'finished' || node.state === 'failed' ? node : { ...node, state: 'stopped' }

function Summary({ elapsedMs, sources, results, repeated }: FlowSummary): ReactNode {
  const read = counted(
    sources.reduce((sum, { records }) => sum + records, 0),
    'record',
  )
  const written = results.map(({ file, records }) => ` Wrote ${counted(records, 'record')} to ${file ?? 'stdout'}.`)
  return (
    <Alert severity={repeated.length > 0 ? 'warning' : 'success'}>
      Finished in {duration(elapsedMs)}. Read {read}.{written}
      {repeated.length > 0 && ` The output may hold duplicates, since ${repeated.join(', ')} had to be started again.`}
    </Alert>
  )
}

function Step({ name, status, hasEnded }: { name: string; status: NodeStatus; hasEnded: boolean }): ReactNode {
  const { state, reason, statistics, stderr } = status
  // Rates and times are of the last second, which says nothing once the step is over.
  const now = hasEnded || ['finished', 'failed'].includes(state ?? '') ? undefined : statistics
  return (
    <Card title={`Step ${name}`} hint="choose another in the diagram">
      <Box sx={{ display: 'grid', gap: 2, gridTemplateColumns: '100%' }}>
        {reason && !hasEnded && <Alert severity={state === 'failed' ? 'error' : 'warning'}>{reason}</Alert>}
        {now?.stall && <Alert severity="info">{now.stall}</Alert>}
        <Columns least={104}>
          <Figure label="Records in">{count(statistics?.recordsIn)}</Figure>
          <Figure label="Records out">{count(statistics?.recordsOut)}</Figure>
          <Figure label="Out a second">{count(now?.recordsOutPerSecond)}</Figure>
          <Figure label="Latency, p99">{duration(now?.latencyMs?.p99)}</Figure>
          <Figure label="Transfer, p99">{duration(now?.transferMs?.p99)}</Figure>
          <Figure label="Lag">{count(now?.lag)}</Figure>
          <Figure label="Restarts">{count(statistics?.restarts)}</Figure>
        </Columns>
        {stderr ? (
          <div>
            <Hint>The end of its stderr</Hint>
            <LogText label={`stderr of ${name}`} text={stderr} />
          </div>
        ) : (
          <Hint>Nothing on stderr.</Hint>
        )}
      </Box>
    </Card>
  )
}
