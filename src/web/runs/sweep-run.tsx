import {
  Alert,
  Box,
  Button,
  LinearProgress,
  Table,
  TableBody,
  TableCell,
  TableHead,
  TableRow,
  Typography,
} from '@mui/material'
import { memo, type ReactNode } from 'react'
import type { JobStatus, SweepProgress, TrialSample } from '../../coordinator/protocol.ts'
import { clock, count, counted, duration } from '../parts/format.ts'
import { Icon, icons } from '../parts/icon.tsx'
import { Card, Columns, Figure, Hint } from '../parts/layout.tsx'
import { StateChip, StatusCounts } from '../parts/state-chip.tsx'
import { hrefOf } from '../shell/route.ts'
import { TrialCharts } from './trial-charts.tsx'
import { useNow } from './use-now.ts'

const MOST_ROWS = 30

interface Props {
  status: JobStatus<SweepProgress>
  trials: readonly TrialSample[]
  onResume(): void
}

export function SweepRun({ status, trials, onResume }: Props): ReactNode {
  const { total, done, statuses, current, expectedEndMs, directory, answer } = status.progress
  const now = useNow(status)
  const hasEnded = status.endedAtMs !== null
  const unsound = (statuses.failed ?? 0) + (statuses.incorrect ?? 0)
  const isWhole = status.state === 'finished'
  return (
    <>
      {unsound > 0 && <Alert severity="error">{counted(unsound, 'trial')} failed or gave incorrect rows.</Alert>}
      {answer && directory && (
        <Card title={isWhole ? 'Result' : 'Result so far'}>
          <Typography sx={{ whiteSpace: 'pre-line', overflowWrap: 'anywhere', mb: 2 }}>{answer}</Typography>
          <Button
            variant="contained"
            startIcon={<Icon path={icons.report} />}
            href={hrefOf('reports', { path: directory })}
          >
            Open the report
          </Button>
        </Card>
      )}
      <Card title="Progress" hint={hasEnded ? undefined : [current, status.activity].filter(Boolean).join(' · ')}>
        <LinearProgress
          aria-label="Trials done"
          variant="determinate"
          value={(100 * done) / (total || 1)}
          sx={{ height: 8, borderRadius: 1, mb: 2, bgcolor: 'divider' }}
        />
        <Columns least={130}>
          <Figure label="Trials">{total === null ? '–' : `${count(done)} of ${count(total)}`}</Figure>
          <Figure label="Elapsed">{clock(now - status.startedAtMs)}</Figure>
          <Figure label="Left, roughly">
            {!hasEnded && expectedEndMs && expectedEndMs > now ? clock(expectedEndMs - now) : '–'}
          </Figure>
          <Figure label="Verdicts">
            <Box sx={{ display: 'flex', flexWrap: 'wrap', alignItems: 'center', gap: 0.5, minHeight: 30 }}>
              {trials.length > 0 ? <StatusCounts statuses={statuses} /> : '–'}
            </Box>
          </Figure>
        </Columns>
        {hasEnded && !isWhole && directory && (
          <Button variant="outlined" onClick={onResume} sx={{ mt: 2 }}>
            Resume with the missing trials
          </Button>
        )}
      </Card>
      <TrialCharts trials={trials} />
      {trials.length > 0 && <TrialTable trials={trials} />}
    </>
  )
}

const TrialTable = memo(({ trials }: { trials: readonly TrialSample[] }): ReactNode => {
  const columns = [
    { title: 'Rate', of: ({ probe }: TrialSample) => probe?.rate, format: count },
    { title: 'Processing time', of: ({ processingMs }: TrialSample) => processingMs, format: duration },
    { title: 'Latency, p99', of: ({ p99Ms }: TrialSample) => p99Ms, format: duration },
    { title: 'Recovery', of: ({ recoveryMs }: TrialSample) => recoveryMs, format: duration },
  ].filter(({ of }) => trials.some((trial) => typeof of(trial) === 'number'))
  return (
    <Card title="Trials" hint={trials.length > MOST_ROWS ? `the latest ${MOST_ROWS}` : 'newest first'}>
      <Box sx={{ overflowX: 'auto' }}>
        <Table
          size="small"
          sx={{
            'td, th': { px: { xs: 0.5, sm: 2 } },
            'tr > :first-of-type': { pl: 0 },
            'tr:last-child td': { border: 0 },
          }}
        >
          <TableHead>
            <TableRow>
              <TableCell>Point</TableCell>
              <TableCell align="right">Repeat</TableCell>
              {columns.map(({ title }) => (
                <TableCell key={title} align="right">
                  {title}
                </TableCell>
              ))}
              <TableCell>Verdict</TableCell>
            </TableRow>
          </TableHead>
          <TableBody>
            {trials
              .slice(-MOST_ROWS)
              .reverse()
              .map((trial) => (
                <TableRow key={trial.id}>
                  <TableCell>
                    {trial.label}
                    <Hint>{[trial.reason ?? '', ...trial.warnings].join(' ')}</Hint>
                  </TableCell>
                  <TableCell align="right">{trial.repeat}</TableCell>
                  {columns.map(({ title, of, format }) => (
                    <TableCell key={title} align="right" sx={{ whiteSpace: 'nowrap' }}>
                      {format(of(trial))}
                    </TableCell>
                  ))}
                  <TableCell>
                    <StateChip state={trial.status} />
                  </TableCell>
                </TableRow>
              ))}
          </TableBody>
        </Table>
      </Box>
    </Card>
  )
})
