import { Alert, Button } from '@mui/material'
import { type ReactNode, use, useState } from 'react'
import type { DocumentEntry, Kind } from '../../coordinator/protocol.ts'
import { nameOf } from '../parts/format.ts'
import { Icon, icons } from '../parts/icon.tsx'
import { Empty, PageHeader } from '../parts/layout.tsx'
import { LinkList } from '../parts/link-list.tsx'
import { StateChip } from '../parts/state-chip.tsx'
import { useFetched } from '../shell/api.ts'
import { isLive, liveJobs } from '../shell/live.ts'
import { RootContext } from '../shell/root-context.ts'
import { hrefOf } from '../shell/route.ts'
import { useStore } from '../shell/store.ts'
import { readDraft } from './drafts.ts'
import { NewDialog } from './new-dialog.tsx'
import { wording } from './wording.ts'

export function DocumentList({ kind }: { kind: Kind }): ReactNode {
  const root = use(RootContext)
  const jobs = useStore(liveJobs)
  const [isCreating, setCreating] = useState(false)
  const { value, error } = useFetched<DocumentEntry[]>('/documents')
  const rows = value
    ?.filter((entry) => entry.kind === kind)
    .map(({ path, modifiedAt }) => {
      const job = jobs.find(({ status }) => status.path === path)
      return {
        href: hrefOf(`${kind}s`, { path, tab: isLive(job) ? 'run' : 'edit' }),
        title: nameOf(path),
        detail: path,
        at: modifiedAt,
        badges: (
          <>
            {readDraft(`${root}/${path}`) && <StateChip state="unsaved" />}
            {job && <StateChip state={job.status.state} />}
          </>
        ),
      }
    })
  return (
    <>
      <PageHeader title={wording[kind].title} subtitle={wording[kind].summary}>
        <Button variant="contained" startIcon={<Icon path={icons.add} />} onClick={() => setCreating(true)}>
          New {kind}
        </Button>
      </PageHeader>
      {error && <Alert severity="error">{error}</Alert>}
      {rows?.length === 0 && (
        <Empty icon={icons[kind]} title={`No ${kind}s yet`}>
          Start one from a built-in example with “New {kind}”, or put a YAML file in {kind}s/.
        </Empty>
      )}
      {rows?.[0] && <LinkList rows={rows} />}
      {isCreating && <NewDialog kind={kind} onClose={() => setCreating(false)} />}
    </>
  )
}
