import { Box, Chip, Divider, Typography } from '@mui/material'
import type { ReactNode } from 'react'
import type { Check, Kind, ScenarioOutline } from '../../coordinator/protocol.ts'
import { count } from '../parts/format.ts'
import { Card, Columns, Figure, Hint } from '../parts/layout.tsx'
import { FlowDiagram } from '../runs/flow-diagram.tsx'

/** What the text in the editor amounts to. */
export function Preview({ kind, check }: { kind: Kind; check: Check | undefined }): ReactNode {
  if (!check) return null
  const { problems, graph, outline } = check
  const isOld = problems.length > 0 && Boolean(graph ?? outline)
  return (
    <Card title={kind === 'flow' ? 'Diagram' : 'Plan'} hint={isOld ? 'as it was before the error' : undefined}>
      <Box sx={{ opacity: isOld ? 0.5 : 1 }}>
        {graph && <FlowDiagram graph={graph} />}
        {outline && <Outline {...outline} />}
        {!graph && !outline && <Hint>It appears once the file has no problems.</Hint>}
      </Box>
    </Card>
  )
}

function Outline({ description, points, repeats, sweeps }: ScenarioOutline): ReactNode {
  return (
    <Box sx={{ display: 'grid', gap: 1.5 }}>
      {description && <Hint>{description}</Hint>}
      <Columns least={70}>
        <Figure label="Points">{count(points)}</Figure>
        <Figure label="Repeats">{count(repeats)}</Figure>
      </Columns>
      {sweeps.flatMap((axes, sweep) =>
        axes.map(({ title, values }, index) => (
          <div key={`${sweep} ${title}`}>
            {index === 0 && <Divider sx={{ mb: 1.5 }} />}
            <Typography variant="caption" sx={{ color: 'text.secondary' }}>
              {title}
            </Typography>
            <Box sx={{ display: 'flex', flexWrap: 'wrap', gap: 0.5 }}>
              {values.map((value) => (
                <Chip key={value} size="small" variant="outlined" label={value} sx={{ maxWidth: 280 }} />
              ))}
            </Box>
          </div>
        )),
      )}
    </Box>
  )
}
