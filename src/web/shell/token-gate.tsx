import { Button, Paper, TextField, Typography } from '@mui/material'
import type { ReactNode } from 'react'
import { setToken } from './api.ts'

export function TokenGate(): ReactNode {
  const wasRefused = localStorage.getItem('token') !== null
  // The whole address may be pasted, too.
  const submit = (form: FormData): void => setToken(/(\w+)\W*$/.exec(String(form.get('token')))?.[1] ?? 'none')
  return (
    <Paper variant="outlined" sx={{ width: 'min(440px, 92vw)', mx: 'auto', mt: '16vh', p: 4 }}>
      <form action={submit} style={{ display: 'grid', gap: 16 }}>
        <Typography variant="h1">Enter the token</Typography>
        <Typography variant="body2" sx={{ color: 'text.secondary' }}>
          This page can run commands, so it needs the token that <code>kappabench serve</code> printed when it started.
        </Typography>
        <TextField
          name="token"
          label="Token"
          required
          autoFocus
          autoComplete="off"
          error={wasRefused}
          helperText={wasRefused && 'The last token was refused. Each start makes a new one. Your drafts are kept.'}
        />
        <Button type="submit" variant="contained">
          Continue
        </Button>
      </form>
    </Paper>
  )
}
