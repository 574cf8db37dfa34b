import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import type { Server } from 'node:http'
import type { AddressInfo } from 'node:net'
import { type HttpBindings, serve } from '@hono/node-server'
import { serveStatic } from '@hono/node-server/serve-static'
import { Hono } from 'hono'
import { WebSocketServer } from 'ws'
import { InputError } from '../model/errors.ts'
import { packageFile } from '../model/package-file.ts'
import { Documents } from './documents.ts'
import { Folder } from './folder.ts'
import { confinePages, limitBody, requireOwnOrigin, requireToken } from './guards.ts'
import { Jobs } from './jobs.ts'
import { answerError, Refusal } from './refusal.ts'
import type { RouteGroup, Workspace } from './route-group.ts'
import { adapterRoutes } from './routes/adapters.ts'
import { documentRoutes } from './routes/documents.ts'
import { jobRoutes } from './routes/jobs.ts'
import { liveRoutes } from './routes/live.ts'
import { monitorRoutes } from './routes/monitor.ts'
import { reportRoutes } from './routes/reports.ts'

const routeGroups: readonly RouteGroup[] = [
  documentRoutes,
  jobRoutes,
  liveRoutes,
  reportRoutes,
  adapterRoutes,
  monitorRoutes,
]

/** Disposing of it stops every job that it started. */
export interface Coordinator extends AsyncDisposable {
  root: string
  origin: string
  token: string
}

/** Port 0 takes any free one. */
export async function startCoordinator(directory: string, port: number): Promise<Coordinator> {
  const folder = new Folder(directory)
  const documents = new Documents(folder)
  const jobs = new Jobs(folder, documents)
  const closing = new AbortController()
  const token = randomBytes(24).toString('hex')
  // Pages only listen on their sockets.
  const sockets = new WebSocketServer({ noServer: true, maxPayload: 1024 })
  const { fetch } = appOf({ folder, documents, jobs, signal: closing.signal }, token)
  const options = { fetch, port, hostname: '127.0.0.1', overrideGlobalObjects: false, websocket: { server: sockets } }
  const server = serve(options) as Server
  await once(server, 'listening').catch(({ code }: NodeJS.ErrnoException) => {
    const cause = code === 'EADDRINUSE' ? 'is in use' : `cannot be opened (${code})`
    throw new InputError(`Port ${port} ${cause}. Choose another with --port, or any free one with --port 0.`)
  })
  return {
    root: folder.root,
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    token,
    async [Symbol.asyncDispose](): Promise<void> {
      closing.abort()
      await jobs[Symbol.asyncDispose]()
      for (const socket of sockets.clients) socket.terminate()
      server.close().closeAllConnections()
    },
  }
}

function appOf(workspace: Workspace, token: string): Hono<{ Bindings: HttpBindings }> {
  const app = new Hono<{ Bindings: HttpBindings }>()
  app.use(confinePages, requireOwnOrigin, (context, next) => {
    context.header('cache-control', 'no-store')
    return next()
  })
  app.use('/api/*', requireToken(token), limitBody)
  for (const group of routeGroups) app.route('/api', group(workspace))
  // The interface's own code holds nothing of the user's, and must load before it can present the token.
  for (const path of ['/', '/assets/*']) app.get(path, serveStatic({ root: packageFile('dist/web') }))
  app.notFound((context) => answerError(new Refusal(404, `There is nothing at ${context.req.path}.`), context))
  return app.onError(answerError)
}
