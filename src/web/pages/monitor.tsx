import { Alert, Box, Button, Tab, Tabs, TextField } from '@mui/material'
import { type ReactNode, useState } from 'react'
import { AnomalyTable } from '../monitor/anomaly-table.tsx'
import type { BoardView } from '../monitor/board-view.ts'
import { SeriesChart } from '../monitor/series-chart.tsx'
import { useBoard } from '../monitor/use-board.ts'
import { byMetric, isLog } from '../monitor/wording.ts'
import { count, counted } from '../parts/format.ts'
import { Icon, icons } from '../parts/icon.tsx'
import { Columns, Empty, Hint, PageHeader } from '../parts/layout.tsx'
import { StateChip } from '../parts/state-chip.tsx'
import { type ApiError, api } from '../shell/api.ts'
import type { Page } from '../shell/page.ts'
import { changeParams, type Route } from '../shell/route.ts'

const PULSE = 'M3 12h4l3-7 4 14 3-7h4'
const SHOWN_NOTES = 3

export const monitorPage: Page = { id: 'monitor', title: 'Monitor', icon: PULSE, View: Monitor }

function Monitor({ params }: { params: Route['params'] }): ReactNode {
  const { view, error } = useBoard()
  const [refusal, setRefusal] = useState<string>()
  const job = view?.job
  const action = job?.endedAtMs === null ? 'stop' : 'start'
  const act = (): void => {
    setRefusal(undefined)
    api(`/monitor/${action}`, 'POST').catch(({ message }: ApiError) => setRefusal(message))
  }
  const problem = refusal ?? error ?? job?.error
  return (
    <>
      <PageHeader title="Monitor" subtitle={subtitleOf(job)} badge={job && <StateChip state={job.state} />}>
        <Button
          variant={action === 'stop' ? 'outlined' : 'contained'}
          disabled={!view || job?.state === 'stopping'}
          startIcon={<Icon path={action === 'stop' ? icons.stop : icons.run} />}
          onClick={act}
        >
          {action === 'stop' ? 'Stop' : 'Start'}
        </Button>
      </PageHeader>
      {problem && <Alert severity="error">{problem}</Alert>}
      {[...new Set(job?.notes)].slice(-SHOWN_NOTES).map((note) => (
        <Alert key={note} severity="warning">
          {note}
        </Alert>
      ))}
      {view?.series.length === 0 && (
        <Empty icon={PULSE} title={action === 'stop' ? 'Waiting for the first rows' : 'The monitor is not running'}>
          It watches this host's CPU, memory, disk and network. A monitor.yaml in this folder can add your logs, and
          name your own Kafka and store.
        </Empty>
      )}
      {view?.series[0] && <Dashboard view={view} params={params} />}
    </>
  )
}

function subtitleOf(job: BoardView['job'] | undefined): string {
  const status = job?.progress.status
  if (!status || job.activity) return job?.activity || 'Host metrics and logs, through Kafka and a store.'
  const { place, archived, lag } = status
  const waiting = lag ? ` ${count(lag)} wait for the program.` : ''
  return `Read from the table ${place.name} in ${place.kind}. ${counted(archived, 'event')} archived.${waiting}`
}

function Dashboard({ view, params }: { view: BoardView; params: Route['params'] }): ReactNode {
  const hosts = [...new Set(view.series.map(({ host }) => host))].sort()
  const host = hosts.find((each) => each === params.host) ?? hosts[0]
  const tab = params.tab === 'logs' ? 'logs' : 'metrics'
  const own = view.series.filter((each) => each.host === host)
  const shown = own.filter((each) => isLog(each) === (tab === 'logs')).sort(byMetric)
  const until = tab === 'logs' ? Math.max(...own.map(({ points }) => points.at(-1)?.second ?? 0)) : undefined
  return (
    <>
      <AnomalyTable episodes={view.episodes} />
      <Box sx={{ display: 'flex', flexWrap: 'wrap', alignItems: 'center', justifyContent: 'space-between', gap: 2 }}>
        <Tabs value={tab} onChange={(_, next) => changeParams({ tab: next })}>
          <Tab value="metrics" label="Metrics" />
          <Tab value="logs" label="Logs" />
        </Tabs>
        <TextField
          select
          size="small"
          label="Host"
          value={host}
          slotProps={{ select: { native: true } }}
          onChange={({ target }) => changeParams({ host: target.value })}
        >
          {hosts.map((each) => (
            <option key={each}>{each}</option>
          ))}
        </TextField>
      </Box>
      {shown.length === 0 && <Hint>This host has sent no {tab} so far.</Hint>}
      <Columns least={340}>
        {shown.map((series) => (
          <SeriesChart key={`${host} ${series.metric}`} series={series} until={until} />
        ))}
      </Columns>
    </>
  )
}
