import { SvgIcon, type SvgIconProps } from '@mui/material'
import type { ReactNode } from 'react'

export const icons = {
  flow: 'M3 4h6v6H3zM15 14h6v6h-6zM9 7h6a3 3 0 0 1 3 3v4',
  scenario: 'M4 7h9m4 0h3M4 17h3m4 0h9M15 5a2 2 0 1 0 0 4 2 2 0 0 0 0-4M9 15a2 2 0 1 0 0 4 2 2 0 0 0 0-4',
  report: 'M4 4v16h16M9 16v-4m4.500 4V7M18 16v-6',
  run: 'M7 5v14l12-7z',
  stop: 'M6 6h12v12H6z',
  add: 'M12 5v14M5 12h14',
  download: 'M12 4v11m-4-4 4 4 4-4M5 20h14',
}

export function Icon({ path, ...rest }: { path: string } & Pick<SvgIconProps, 'sx'>): ReactNode {
  return (
    <SvgIcon fontSize="small" {...rest}>
      <path d={path} fill="none" stroke="currentColor" strokeWidth={1.9} strokeLinecap="round" strokeLinejoin="round" />
    </SvgIcon>
  )
}
