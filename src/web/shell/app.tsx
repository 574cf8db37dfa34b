import { Alert, Box } from '@mui/material'
import { type ReactNode, useEffect } from 'react'
import { pages } from '../pages/pages.ts'
import { token, useFetched } from './api.ts'
import { connection, followJobs } from './live.ts'
import { Navigation } from './navigation.tsx'
import { RootContext } from './root-context.ts'
import { route } from './route.ts'
import { useStore } from './store.ts'
import { TokenGate } from './token-gate.tsx'

export function App(): ReactNode {
  const current = useStore(token)
  return current ? <Workspace key={current} /> : <TokenGate />
}

function Workspace(): ReactNode {
  useEffect(followJobs, [])
  const { page: id, params } = useStore(route)
  const isLost = useStore(connection) === 'lost'
  const root = useFetched<{ root: string }>('/folder', isLost).value?.root
  const page = pages.find((each) => each.id === id) ?? pages[0]
  useEffect(() => {
    document.title = `${params.path ?? page.title} · kappabench`
  }, [page, params.path])
  return (
    <Box sx={{ display: 'flex', flexDirection: { xs: 'column', md: 'row' }, minHeight: '100vh' }}>
      <Navigation current={page} root={root} />
      <Box
        component="main"
        sx={{ flex: 1, minWidth: 0, p: { xs: 2, md: 3 }, display: 'flex', flexDirection: 'column', gap: 2 }}
      >
        {isLost && <Alert severity="warning">The server is out of reach, so figures may be old. Reconnecting…</Alert>}
        {root && (
          <RootContext value={root}>
            <page.View key={`${root} ${page.id} ${params.path}`} params={params} />
          </RootContext>
        )}
      </Box>
    </Box>
  )
}
