import { Alert } from '@mui/material'
import type { ReactNode } from 'react'
import type { StepSample, TrialSample } from '../../coordinator/protocol.ts'
import { Card, Hint } from '../parts/layout.tsx'
import type { LiveJob } from '../shell/live.ts'
import { FlowRun } from './flow-run.tsx'
import { SweepRun } from './sweep-run.tsx'

interface Props {
  job: LiveJob
  /** The step that the user has chosen. */
  node: string | undefined
  onResume(): void
}

export function RunView({ job: { status, samples }, node, onResume }: Props): ReactNode {
  const { progress, error, notes } = status
  return (
    <>
      {error && <Alert severity="error">{error}</Alert>}
      {progress.kind === 'flow' ? (
        <FlowRun status={{ ...status, progress }} samples={samples as StepSample[]} chosen={node} />
      ) : (
        <SweepRun status={{ ...status, progress }} trials={samples as TrialSample[]} onResume={onResume} />
      )}
      {notes.length > 0 && (
        <Card title="Notes">
          {[...new Set(notes)].map((note) => (
            <Hint key={note}>{note}</Hint>
          ))}
        </Card>
      )}
    </>
  )
}
