import { upgradeWebSocket } from '@hono/node-server'
import { Hono } from 'hono'
import type { WebSocket } from 'ws'
import type { Jobs } from '../jobs.ts'
import type { LiveMessage } from '../protocol.ts'
import type { RouteGroup } from '../route-group.ts'

const SEND_EVERY_MS = 200
/** A page that hears nothing for several of these knows that its socket is dead. */
const HEARTBEAT_MS = 5000

export const liveRoutes: RouteGroup = ({ jobs }) =>
  new Hono().get(
    '/live',
    upgradeWebSocket(() => ({ onOpen: (_event, { raw }) => feed(raw as WebSocket, jobs) })),
  )

function feed(socket: WebSocket, jobs: Jobs): void {
  let told = new Map<string, { revision: number; samples: number }>()
  let toldAtMs = 0

  function send(): void {
    // Nothing queues for a slow reader: it gets what it missed in one message, when it has caught up.
    if (socket.bufferedAmount > 0) return
    const { all } = jobs
    const changes = all
      .filter(({ status, revision }) => told.get(status.id)?.revision !== revision)
      .map(({ status, samples }) => ({
        status,
        samples: samples.since(told.get(status.id)?.samples ?? 0),
        keep: samples.capacity,
      }))
    if (changes.length === 0 && Date.now() - toldAtMs < HEARTBEAT_MS) return
    told = new Map(all.map(({ status, revision, samples }) => [status.id, { revision, samples: samples.count }]))
    toldAtMs = Date.now()
    socket.send(JSON.stringify({ ids: [...told.keys()], changes } satisfies LiveMessage))
  }

  const ticker = setInterval(send, SEND_EVERY_MS)
  socket.once('close', () => clearInterval(ticker))
  send()
}
