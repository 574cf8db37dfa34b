import type { Page } from '../shell/page.ts'
import { flowsPage, scenariosPage } from './documents.tsx'
import { monitorPage } from './monitor.tsx'
import { reportsPage } from './reports.tsx'

/** In the order of the navigation. */
export const pages: readonly [Page, ...Page[]] = [flowsPage, scenariosPage, reportsPage, monitorPage]
