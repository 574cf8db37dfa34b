import { Chip } from '@mui/material'
import type { ReactNode } from 'react'
import { count } from './format.ts'

type Tone = 'info' | 'success' | 'warning' | 'error'

const statesByTone: Record<Tone, string[]> = {
  info: ['ready', 'running'],
  success: ['finished', 'ok'],
  warning: ['restarting', 'stopping', 'unsaved', 'partial', 'stalled', 'out-of-memory'],
  error: ['failed', 'incorrect', 'unreadable'],
}

export const toneOf = (state: string | undefined): Tone | undefined =>
  (Object.keys(statesByTone) as Tone[]).find((tone) => statesByTone[tone].includes(state ?? ''))

/** The state of a job, an adapter, a trial or a draft. */
export function StateChip({ state, label = state }: { state: string; label?: string }): ReactNode {
  const tone = toneOf(state)
  const colours = tone && {
    color: `var(--mui-palette-Alert-${tone}Color)`,
    bgcolor: `rgba(var(--mui-palette-${tone}-mainChannel) / 0.18)`,
  }
  return (
    <Chip component="span" size="small" label={label} sx={{ height: 22, fontSize: 12, fontWeight: 600, ...colours }} />
  )
}

export function StatusCounts({ statuses }: { statuses: Readonly<Record<string, number>> }): ReactNode {
  return Object.entries(statuses).map(([status, trials]) => (
    <StateChip key={status} state={status} label={`${count(trials)} ${status}`} />
  ))
}
