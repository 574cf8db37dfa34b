import { Box, Link, Paper, Typography } from '@mui/material'
import type { ReactNode } from 'react'
import { Icon } from './icon.tsx'

interface HeaderProps {
  title: string
  subtitle: ReactNode
  parent?: { title: string; href: string }
  /** Goes beside the title. */
  badge?: ReactNode
  /** The page's buttons. */
  children?: ReactNode
}

export function PageHeader({ title, subtitle, parent, badge, children }: HeaderProps): ReactNode {
  return (
    <Box component="header" sx={{ display: 'flex', flexWrap: 'wrap', alignItems: 'center', gap: 1.5 }}>
      <Box sx={{ flex: '1 1 260px', minWidth: 0, overflowWrap: 'anywhere' }}>
        <Box sx={{ display: 'flex', flexWrap: 'wrap', alignItems: 'center', columnGap: 1 }}>
          {parent && (
            <Typography variant="h1" component="span" sx={{ color: 'text.secondary', fontWeight: 400 }}>
              <Link href={parent.href} color="inherit" underline="hover">
                {parent.title}
              </Link>{' '}
              /
            </Typography>
          )}
          <Typography variant="h1">{title}</Typography>
          {badge}
        </Box>
        <Hint>{subtitle}</Hint>
      </Box>
      <Box sx={{ display: 'flex', flexWrap: 'wrap', gap: 1 }}>{children}</Box>
    </Box>
  )
}

export function Hint({ children }: { children: ReactNode }): ReactNode {
  return (
    <Typography variant="body2" sx={{ color: 'text.secondary', overflowWrap: 'anywhere' }}>
      {children}
    </Typography>
  )
}

export function Card({ title, hint, children }: { title: string; hint?: string; children: ReactNode }): ReactNode {
  return (
    <Paper component="section" aria-label={title} variant="outlined" sx={{ p: 2, minWidth: 0 }}>
      <Box sx={{ display: 'flex', flexWrap: 'wrap', alignItems: 'baseline', columnGap: 1, mb: 1.5 }}>
        <Typography variant="h2">{title}</Typography>
        {hint && <Hint>{hint}</Hint>}
      </Box>
      {children}
    </Paper>
  )
}

/** As many equal columns as fit. */
export function Columns({ least, children }: { least: number; children: ReactNode }): ReactNode {
  const gridTemplateColumns = `repeat(auto-fit, minmax(min(${least}px, 100%), 1fr))`
  return <Box sx={{ display: 'grid', gap: 2, gridTemplateColumns }}>{children}</Box>
}

export function Figure({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <Box component="dl" sx={{ m: 0 }}>
      <Typography component="dt" variant="caption" sx={{ color: 'text.secondary' }}>
        {label}
      </Typography>
      <Box component="dd" sx={{ m: 0, fontSize: 20, fontWeight: 600, fontVariantNumeric: 'tabular-nums' }}>
        {children}
      </Box>
    </Box>
  )
}

export function Empty({ icon, title, children }: { icon: string; title: string; children: ReactNode }): ReactNode {
  return (
    <Paper
      variant="outlined"
      sx={{ px: 3, py: 8, display: 'grid', justifyItems: 'center', gap: 1, textAlign: 'center' }}
    >
      <Icon path={icon} sx={{ fontSize: 44, color: 'text.disabled' }} />
      <Typography variant="h2">{title}</Typography>
      <Hint>{children}</Hint>
    </Paper>
  )
}
