import { Box, Button, Dialog, DialogActions, DialogContent, DialogTitle } from '@mui/material'
import type { ReactNode } from 'react'
import { Card, Columns, Hint } from '../parts/layout.tsx'
import { MONOSPACE } from '../shell/theme.ts'

interface Props {
  path: string
  mine: string
  /** Undefined if the file is gone. */
  theirs: string | undefined
  onClose(): void
  onDiscard(): void
  onOverwrite(): void
}

export function ConflictDialog({ path, mine, theirs, onClose, onDiscard, onOverwrite }: Props): ReactNode {
  const isGone = theirs === undefined
  return (
    <Dialog open fullWidth maxWidth="lg" onClose={onClose}>
      <DialogTitle>
        {path} has been {isGone ? 'deleted' : 'changed'} on disk
      </DialogTitle>
      <DialogContent sx={{ display: 'grid', gap: 2 }}>
        <Hint>Your draft has not been saved. Lines that only one side has are marked.</Hint>
        <Columns least={360}>
          <Card title="On disk">{isGone ? <Hint>The file is gone.</Hint> : <Side text={theirs} other={mine} />}</Card>
          <Card title="Your draft">
            <Side text={mine} other={theirs ?? mine} />
          </Card>
        </Columns>
      </DialogContent>
      <DialogActions sx={{ px: 3, pb: 2, flexWrap: 'wrap', rowGap: 1 }}>
        <Button onClick={onClose} autoFocus>
          Keep editing
        </Button>
        <Button variant="outlined" onClick={onDiscard}>
          Discard my draft
        </Button>
        <Button variant="contained" color="warning" onClick={onOverwrite}>
          {isGone ? 'Write the file again' : 'Overwrite with my draft'}
        </Button>
      </DialogActions>
    </Dialog>
  )
}

function Side({ text, other }: { text: string; other: string }): ReactNode {
  const unmatched = new Map<string, number>()
  for (const line of other.split('\n')) unmatched.set(line, (unmatched.get(line) ?? 0) + 1)
  const lines = text.split('\n').map((line, index) => {
    const left = unmatched.get(line) ?? 0
    unmatched.set(line, left - 1)
    return left > 0 ? `${line}\n` : <mark key={index}>{`${line}\n`}</mark>
  })
  const mark = { display: 'block', color: 'inherit', bgcolor: 'rgba(var(--mui-palette-warning-mainChannel) / 0.22)' }
  return (
    <Box
      component="pre"
      sx={{ m: 0, font: `12.5px/1.6 ${MONOSPACE}`, whiteSpace: 'pre-wrap', overflowWrap: 'anywhere', mark }}
    >
      {lines}
    </Box>
  )
}
