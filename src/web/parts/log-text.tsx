import { Box } from '@mui/material'
import type { ReactNode } from 'react'
import { MONOSPACE } from '../shell/theme.ts'

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are a terminal's colour codes
const COLOUR_CODES = /\u001b\[[\d;]*[a-zA-Z]/g

/** The end of what a program printed. The reversed column keeps it scrolled to the last line. */
export function LogText({ label, text }: { label: string; text: string }): ReactNode {
  return (
    <Box
      role="log"
      aria-label={label}
      aria-live="off"
      tabIndex={0}
      sx={{
        display: 'flex',
        flexDirection: 'column-reverse',
        maxHeight: 240,
        overflow: 'auto',
        p: 1.5,
        borderRadius: 1,
        bgcolor: '#11161c',
        color: '#d7dee6',
      }}
    >
      <pre style={{ margin: 0, font: `12.5px/1.5 ${MONOSPACE}`, whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>
        {text.replace(COLOUR_CODES, '')}
      </pre>
    </Box>
  )
}
