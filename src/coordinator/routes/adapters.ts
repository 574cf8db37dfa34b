import { Hono } from 'hono'
import type { RouteGroup } from '../route-group.ts'

/** Answers `kappabench adapter --coordinator URL --id ID`. See flow/coordinator-contract.ts. */
export const adapterRoutes: RouteGroup = ({ documents }) =>
  new Hono().get('/adapters/:id/config', (context) =>
    context.text(documents.read(`adapters/${context.req.param('id')}.yaml`).text),
  )
