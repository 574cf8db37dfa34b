import { Box, CircularProgress, ListItemButton, Typography } from '@mui/material'
import type { ReactNode } from 'react'
import { pages } from '../pages/pages.ts'
import { nameOf } from '../parts/format.ts'
import { Icon } from '../parts/icon.tsx'
import { isLive, liveJobs } from './live.ts'
import type { Page } from './page.ts'
import { hrefOf } from './route.ts'
import { useStore } from './store.ts'

const wideOnly = { display: { xs: 'none', md: 'block' } }
const item = { flex: 'none', gap: 1.25, px: { xs: 1.25, md: 1.5 }, borderRadius: 1, fontSize: 14, fontWeight: 550 }

export function Navigation({ current, root }: { current: Page; root: string | undefined }): ReactNode {
  return (
    <Box
      component="nav"
      sx={{
        display: 'flex',
        flex: 'none',
        flexDirection: { xs: 'row', md: 'column' },
        gap: 0.5,
        p: { xs: 1, md: 1.5 },
        width: { md: 208 },
        height: { md: '100vh' },
        position: { md: 'sticky' },
        top: 0,
        overflow: 'auto',
        bgcolor: 'background.paper',
        outline: '1px solid var(--mui-palette-divider)',
      }}
    >
      <Box sx={{ display: 'flex', alignItems: 'center', gap: 1.25, px: 1, pt: { md: 1.5 }, pb: { md: 2.5 } }}>
        <img src={new URL('../icon.svg', import.meta.url).href} alt="" width={28} height={28} />
        <Typography sx={{ fontWeight: 700, fontSize: 17, ...wideOnly }}>kappabench</Typography>
      </Box>
      {pages.map((page) => (
        <ListItemButton
          key={page.id}
          href={hrefOf(page.id)}
          selected={page === current}
          aria-current={page === current && 'page'}
          sx={{ ...item, color: page === current ? 'primary.main' : 'text.secondary' }}
        >
          <Icon path={page.icon} sx={wideOnly} />
          {page.title}
        </ListItemButton>
      ))}
      <RunningJobs />
      <Typography
        variant="caption"
        sx={{ mt: 'auto', px: 1, color: 'text.secondary', overflowWrap: 'anywhere', ...wideOnly }}
      >
        {root}
      </Typography>
    </Box>
  )
}

function RunningJobs(): ReactNode {
  const running = useStore(liveJobs).filter(isLive)
  if (running.length === 0) return null
  return (
    <Box sx={{ mt: 2, ...wideOnly }}>
      <Typography variant="overline" sx={{ px: 1.5, color: 'text.secondary' }}>
        Running now
      </Typography>
      {running.map(({ status: { id, path, progress } }) => (
        <ListItemButton key={id} href={hrefOf(`${progress.kind}s`, { path, tab: 'run' })} sx={item}>
          {/* It does not spin: a page that redraws all the time takes processor time from what is measured. */}
          <CircularProgress
            size={16}
            thickness={7}
            enableTrackSlot
            variant="determinate"
            aria-hidden
            value={progress.kind === 'flow' ? 100 : (100 * progress.done) / (progress.total || 1)}
            sx={{ flex: 'none', mx: '2px' }}
          />
          <Typography variant="inherit" noWrap>
            {nameOf(path)}
          </Typography>
        </ListItemButton>
      ))}
    </Box>
  )
}
