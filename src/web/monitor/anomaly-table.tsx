import { Table, TableBody, TableCell, TableContainer, TableHead, TableRow } from '@mui/material'
import { memo, type ReactNode } from 'react'
import type { Episode } from '../../monitor/board.ts'
import { counted } from '../parts/format.ts'
import { Card, Hint } from '../parts/layout.tsx'
import { StateChip } from '../parts/state-chip.tsx'
import { amount, isLog, moment, titleOf } from './wording.ts'

const HEADINGS = ['From', 'To', 'Host', 'Series', 'Kind', 'What']

export function AnomalyTable({ episodes }: { episodes: readonly Episode[] }): ReactNode {
  return (
    <Card title="Anomalies" hint="on every host, latest first">
      {episodes.length === 0 ? (
        <Hint>None so far.</Hint>
      ) : (
        <TableContainer sx={{ maxHeight: 230 }}>
          <Table size="small" stickyHeader sx={{ '& th': { bgcolor: 'background.paper' } }}>
            <TableHead>
              <TableRow>
                {HEADINGS.map((heading) => (
                  <TableCell key={heading}>{heading}</TableCell>
                ))}
              </TableRow>
            </TableHead>
            <TableBody sx={{ '& td:not(:last-child)': { whiteSpace: 'nowrap' } }}>
              {episodes.map((episode) => (
                <EpisodeRow key={episode.id} episode={episode} />
              ))}
            </TableBody>
          </Table>
        </TableContainer>
      )}
    </Card>
  )
}

const EpisodeRow = memo(({ episode }: { episode: Episode }): ReactNode => {
  const { host, metric, unit, anomaly, fromMs, toMs, events, peak, detail } = episode
  const size = isLog(episode) ? counted(events, 'line') : `up to ${amount(peak, unit)}`
  return (
    <TableRow data-metric={metric} data-to-ms={toMs}>
      <TableCell>{moment(fromMs)}</TableCell>
      <TableCell>{moment(toMs)}</TableCell>
      <TableCell>{host}</TableCell>
      <TableCell>{titleOf(metric)}</TableCell>
      <TableCell>
        <StateChip state="failed" label={anomaly} />
      </TableCell>
      <TableCell sx={{ overflowWrap: 'anywhere', minWidth: 200 }}>{detail ? `${size}: ${detail}` : size}</TableCell>
    </TableRow>
  )
})
