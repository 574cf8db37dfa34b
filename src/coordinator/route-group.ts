import type { Hono } from 'hono'
import type { Documents } from './documents.ts'
import type { Folder } from './folder.ts'
import type { Jobs } from './jobs.ts'

export interface Workspace {
  folder: Folder
  documents: Documents
  jobs: Jobs
  /** Aborts when the coordinator shuts down. */
  signal: AbortSignal
}

/** Routes under /api. The guards have passed a request before it reaches one, and a thrown `Refusal` is its answer. */
export type RouteGroup = (workspace: Workspace) => Hono
