import { Alert, Button, Paper } from '@mui/material'
import { type ReactNode, useEffect, useState } from 'react'
import type { RunEntry } from '../../coordinator/protocol.ts'
import { nameOf } from '../parts/format.ts'
import { Icon, icons } from '../parts/icon.tsx'
import { Empty, PageHeader } from '../parts/layout.tsx'
import { LinkList } from '../parts/link-list.tsx'
import { StateChip, StatusCounts } from '../parts/state-chip.tsx'
import { type ApiError, request, useFetched, withPath } from '../shell/api.ts'
import { liveJobs } from '../shell/live.ts'
import type { Page } from '../shell/page.ts'
import { hrefOf } from '../shell/route.ts'
import { useStore } from '../shell/store.ts'

export const reportsPage: Page = {
  id: 'reports',
  title: 'Reports',
  icon: icons.report,
  View: ({ params }) => (params.path ? <Report path={params.path} /> : <ReportList />),
}

function ReportList(): ReactNode {
  const endings = useStore(liveJobs).map(({ status }) => status.endedAtMs)
  const { value: runs, error } = useFetched<RunEntry[]>('/runs', endings.join())
  const rows = runs?.map(({ path, name, startedAt, problem, statuses, hasReport }) => ({
    href: hrefOf('reports', { path }),
    title: name,
    detail: problem ?? path,
    at: startedAt,
    badges: (
      <>
        {problem && <StateChip state="unreadable" />}
        {!hasReport && <StateChip state="no report yet" />}
        <StatusCounts statuses={statuses} />
      </>
    ),
  }))
  return (
    <>
      <PageHeader title="Reports" subtitle="Every stored run in this folder, newest first." />
      {error && <Alert severity="error">{error}</Alert>}
      {rows?.length === 0 && (
        <Empty icon={icons.report} title="No reports yet">
          Run a scenario, and its report appears here.
        </Empty>
      )}
      {rows?.[0] && <LinkList rows={rows} />}
    </>
  )
}

function Report({ path }: { path: string }): ReactNode {
  const [html, setHtml] = useState<string>()
  const [error, setError] = useState<ApiError>()
  useEffect(() => {
    request(withPath('/runs/report.html', path))
      .then((response) => response.text())
      .then(setHtml, setError)
  }, [path])
  const advice = `\nA sweep writes its report when it ends. For one that was cut short, use "kappabench report ${path}".`
  return (
    <>
      <PageHeader title={nameOf(path)} subtitle={path} parent={{ title: 'Reports', href: hrefOf('reports') }}>
        {['summary.csv', 'report.html'].map((file) => (
          <Button
            key={file}
            variant="outlined"
            disabled={html === undefined}
            startIcon={<Icon path={icons.download} />}
            onClick={() => void download(path, file).catch(setError)}
          >
            {file}
          </Button>
        ))}
      </PageHeader>
      {error && <Alert severity="error">{`${error.message}${error.status === 404 ? advice : ''}`}</Alert>}
      {html !== undefined && (
        <Paper variant="outlined" sx={{ flex: 1, display: 'flex', minHeight: 480, overflow: 'hidden' }}>
          {/* A stored run may come from anyone. The empty sandbox gives it no scripts, no forms and no origin. */}
          <iframe
            title="Report"
            sandbox=""
            srcDoc={html}
            style={{ flex: 1, minWidth: 0, border: 0, background: 'white' }}
          />
        </Paper>
      )}
    </>
  )
}

async function download(path: string, file: string): Promise<void> {
  const bytes = await (await request(withPath(`/runs/${file}`, path))).arrayBuffer()
  // As text/html, the address of this blob would open as a page of our own origin.
  const href = URL.createObjectURL(new Blob([bytes], { type: 'application/octet-stream' }))
  Object.assign(document.createElement('a'), { href, download: `${nameOf(path)}-${file}` }).click()
  URL.revokeObjectURL(href)
}
