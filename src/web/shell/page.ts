import type { ComponentType } from 'react'
import type { Route } from './route.ts'

/** An entry in the navigation, at #/ID. */
export interface Page {
  id: string
  title: string
  /** The path of a line drawing on a grid of 24. See parts/icon.tsx. */
  icon: string
  View: ComponentType<{ params: Route['params'] }>
}
