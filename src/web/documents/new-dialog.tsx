import {
  Button,
  Dialog,
  DialogActions,
  DialogContent,
  DialogTitle,
  FormControlLabel,
  Radio,
  RadioGroup,
  TextField,
  Typography,
} from '@mui/material'
import { type ReactNode, type SyntheticEvent, useState } from 'react'
import type { Example, Kind, SavedDocument } from '../../coordinator/protocol.ts'
import { Hint } from '../parts/layout.tsx'
import { type ApiError, api, useFetched } from '../shell/api.ts'
import { hrefOf } from '../shell/route.ts'

export function NewDialog({ kind, onClose }: { kind: Kind; onClose(): void }): ReactNode {
  const fetched = useFetched<Example[]>('/examples')
  const examples = fetched.value?.filter((each) => each.kind === kind) ?? []
  const [chosen, choose] = useState<string>()
  const [typed, setTyped] = useState<string>()
  const [error = fetched.error, setError] = useState<string>()
  const example = chosen ?? examples[0]?.name ?? ''
  const name = typed ?? example

  function create(event: SyntheticEvent): void {
    event.preventDefault()
    api<SavedDocument>('/documents', 'POST', { kind, example, name: name.trim() }).then(
      ({ path }) => location.assign(hrefOf(`${kind}s`, { path })),
      ({ message }: ApiError) => setError(message),
    )
  }

  return (
    <Dialog open fullWidth onClose={onClose} slotProps={{ paper: { component: 'form', onSubmit: create } }}>
      <DialogTitle>New {kind}</DialogTitle>
      <TextField
        label="Name"
        size="small"
        required
        autoFocus
        value={name}
        onChange={({ target }) => {
          setTyped(target.value)
          setError(undefined)
        }}
        error={error !== undefined}
        helperText={error ?? `It is saved in ${kind}s/, as a copy of the example that you choose.`}
        sx={{ mx: 3, mb: 2 }}
      />
      <DialogContent dividers>
        <RadioGroup aria-label="Example" value={example} onChange={(_, value) => choose(value)} sx={{ gap: 1.5 }}>
          {examples.map((each) => (
            <FormControlLabel
              key={each.name}
              value={each.name}
              control={<Radio size="small" sx={{ py: 0.25 }} />}
              disableTypography
              sx={{ alignItems: 'flex-start' }}
              label={
                <div>
                  <Typography variant="h2" component="p">
                    {each.name}
                  </Typography>
                  <Hint>{each.description}</Hint>
                </div>
              }
            />
          ))}
        </RadioGroup>
      </DialogContent>
      <DialogActions sx={{ px: 3, py: 2 }}>
        <Button onClick={onClose}>Cancel</Button>
        <Button type="submit" variant="contained">
          Create
        </Button>
      </DialogActions>
    </Dialog>
  )
}
