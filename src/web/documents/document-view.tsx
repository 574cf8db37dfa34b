import { Alert, Box, Button, Tab, Tabs } from '@mui/material'
import { type ReactNode, useEffect, useState } from 'react'
import type { Kind, SavedDocument } from '../../coordinator/protocol.ts'
import { nameOf } from '../parts/format.ts'
import { Icon, icons } from '../parts/icon.tsx'
import { Empty, PageHeader } from '../parts/layout.tsx'
import { StateChip } from '../parts/state-chip.tsx'
import { RunView } from '../runs/run-view.tsx'
import { type ApiError, api } from '../shell/api.ts'
import { isLive, useJobOf } from '../shell/live.ts'
import { changeParams, hrefOf, type Route } from '../shell/route.ts'
import { ConflictDialog } from './conflict-dialog.tsx'
import { Editor } from './editor.tsx'
import { Preview } from './preview.tsx'
import { useCheck, useDocument } from './use-document.ts'
import { wording } from './wording.ts'

export function DocumentView({ kind, path, params }: { kind: Kind; path: string; params: Route['params'] }): ReactNode {
  const file = useDocument(path)
  const check = useCheck(kind, path, file.text)
  const job = useJobOf(path)
  const [isBusy, setBusy] = useState(false)
  const [refusal, setRefusal] = useState<{ message: string; force?: () => void }>()
  const [conflict, setConflict] = useState<SavedDocument | null>()
  const tab = params.tab === 'run' ? 'run' : 'edit'

  function attempt(work: () => Promise<unknown>, force?: () => void): void {
    if (isBusy) return
    setBusy(true)
    setRefusal(undefined)
    setConflict(undefined)
    void work()
      .catch(({ message, body }: ApiError) => {
        if (body.current !== undefined && file.isDirty) setConflict(body.current)
        else setRefusal({ message, force: body.mayForce ? force : undefined })
      })
      .finally(() => setBusy(false))
  }

  function start(resume: boolean): void {
    let shown = file.isDirty ? undefined : file.saved
    const send = (force: boolean) => async (): Promise<void> => {
      shown ??= await file.save()
      await api('/jobs', 'POST', { kind, path, version: shown.version, resume, force })
      changeParams({ tab: 'run' })
    }
    attempt(send(false), () => attempt(send(true)))
  }

  useEffect(() => {
    function onKey(event: KeyboardEvent): void {
      if (event.key !== 's' || !(event.ctrlKey || event.metaKey)) return
      event.preventDefault()
      if (file.isDirty) attempt(file.save)
    }
    addEventListener('keydown', onKey)
    return () => removeEventListener('keydown', onKey)
  })

  const badges = (
    <>
      {job && <StateChip state={job.status.state} />}
      {file.isDirty && <StateChip state="unsaved" />}
    </>
  )
  return (
    <>
      <PageHeader
        title={nameOf(path)}
        subtitle={path}
        badge={badges}
        parent={{ title: wording[kind].title, href: hrefOf(`${kind}s`) }}
      >
        {file.isDirty && (
          <Button color="inherit" onClick={() => confirm('Discard your unsaved changes?') && file.discard()}>
            Discard
          </Button>
        )}
        <Button variant="outlined" disabled={!file.isDirty || isBusy} onClick={() => attempt(file.save)}>
          Save
        </Button>
        {isLive(job) ? (
          <Button
            variant="contained"
            color="error"
            startIcon={<Icon path={icons.stop} />}
            disabled={job?.status.state === 'stopping'}
            onClick={() => void api(`/jobs/${job?.status.id}/stop`, 'POST').catch(setRefusal)}
          >
            Stop
          </Button>
        ) : (
          <Button
            variant="contained"
            startIcon={<Icon path={icons.run} />}
            disabled={isBusy || check?.problems.length !== 0 || file.text === undefined}
            onClick={() => start(false)}
          >
            {file.isDirty ? 'Save and run' : 'Run'}
          </Button>
        )}
      </PageHeader>
      <Tabs
        value={tab}
        onChange={(_, tab) => changeParams({ tab })}
        sx={{ mt: -1, borderBottom: 1, borderColor: 'divider' }}
      >
        <Tab value="edit" label="Edit" />
        <Tab value="run" label={isLive(job) ? 'Live run' : 'Last run'} />
      </Tabs>
      {file.error && <Alert severity="error">{file.error}</Alert>}
      {file.saved === null && !file.isDirty && <Alert severity="error">{path} does not exist.</Alert>}
      {file.isStale && (
        <Alert severity="warning" action={<AlertButton onClick={() => setConflict(file.saved)}>Compare</AlertButton>}>
          This file has been {file.saved ? 'changed' : 'deleted'} on disk since you began to edit it.
        </Alert>
      )}
      {refusal && (
        <Alert
          severity={refusal.force ? 'warning' : 'error'}
          onClose={() => setRefusal(undefined)}
          action={refusal.force && <AlertButton onClick={refusal.force}>Run anyway</AlertButton>}
        >
          {refusal.message}
        </Alert>
      )}
      {tab === 'edit' && file.text !== undefined && (
        <Box
          sx={{
            display: 'grid',
            gap: 2,
            alignItems: 'start',
            gridTemplateColumns: { xs: '100%', lg: 'minmax(0, 1fr) minmax(340px, 30%)' },
          }}
        >
          <Editor label={path} text={file.text} problems={check?.problems} onChange={file.edit} />
          <Preview kind={kind} check={check} />
        </Box>
      )}
      {tab === 'run' && job && (
        <RunView key={job.status.id} job={job} node={params.node} onResume={() => start(true)} />
      )}
      {tab === 'run' && !job && (
        <Empty icon={icons.run} title="It has not run since the server started">
          {wording[kind].whenRun}
        </Empty>
      )}
      {conflict !== undefined && (
        <ConflictDialog
          path={path}
          mine={file.text ?? ''}
          theirs={conflict?.text}
          onClose={() => setConflict(undefined)}
          onDiscard={() => attempt(async () => file.discard())}
          onOverwrite={() => attempt(() => file.save(conflict?.version ?? null))}
        />
      )}
    </>
  )
}

function AlertButton(props: { onClick(): void; children: string }): ReactNode {
  return <Button color="inherit" size="small" {...props} />
}
