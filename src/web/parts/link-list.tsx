import { Box, ListItemButton, Paper, Typography } from '@mui/material'
import type { ReactNode } from 'react'
import { dateAndTime } from './format.ts'
import { Hint } from './layout.tsx'

export interface LinkRow {
  href: string
  title: string
  detail: string
  badges: ReactNode
  /** An ISO time. */
  at: string | null
}

export function LinkList({ rows }: { rows: readonly LinkRow[] }): ReactNode {
  return (
    <Paper variant="outlined" sx={{ overflow: 'hidden' }}>
      {rows.map(({ href, title, detail, badges, at }, index) => (
        <ListItemButton
          key={href}
          href={href}
          divider={index < rows.length - 1}
          sx={{ py: 1.5, gap: 1, flexWrap: 'wrap' }}
        >
          <Box sx={{ flex: '1 1 200px', minWidth: 0 }}>
            <Typography noWrap sx={{ fontWeight: 600 }}>
              {title}
            </Typography>
            <Hint>{detail}</Hint>
          </Box>
          {badges}
          <Box sx={{ minWidth: { md: 170 }, textAlign: 'right' }}>
            <Hint>{at && dateAndTime(at)}</Hint>
          </Box>
        </ListItemButton>
      ))}
    </Paper>
  )
}
