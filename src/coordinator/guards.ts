import { createHash, timingSafeEqual } from 'node:crypto'
import type { HttpBindings } from '@hono/node-server'
import type { MiddlewareHandler } from 'hono'
import { bodyLimit } from 'hono/body-limit'
import { secureHeaders } from 'hono/secure-headers'
import { Refusal } from './refusal.ts'

const MOST_BODY_BYTES = 2e6
// Any port will do, so that an SSH tunnel works: it is the name that DNS rebinding cannot fake.
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/i

/** Refuses a request that was addressed to another name, or that a page from elsewhere made. */
export const requireOwnOrigin: MiddlewareHandler<{ Bindings: HttpBindings }> = (context, next) => {
  const { host = '', origin } = context.env.incoming.headers
  if (!LOOPBACK_HOST.test(host)) throw new Refusal(403, 'The Host must be 127.0.0.1 or localhost.')
  if (origin !== undefined && origin !== `http://${host.toLowerCase()}`)
    throw new Refusal(403, 'Requests from another origin are refused.')
  return next()
}

/** Never a cookie, which a browser would also send to every other port of this host. */
export function requireToken(token: string): MiddlewareHandler {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest()
  return (context, next) => {
    // A browser's WebSocket can set no header but its list of protocols.
    const offered =
      /^Bearer (.+)$/i.exec(context.req.header('authorization') ?? '')?.[1] ??
      /\btoken\.([\w-]+)/.exec(context.req.header('sec-websocket-protocol') ?? '')?.[1]
    if (offered !== undefined && timingSafeEqual(digest(offered), digest(token))) return next()
    throw new Refusal(401, 'This needs the token that "kappabench serve" printed when it started.')
  }
}

export const limitBody: MiddlewareHandler = bodyLimit({
  maxSize: MOST_BODY_BYTES,
  onError(): never {
    throw new Refusal(413, 'The request is over 2 MB.')
  },
})

/** A report's frame inherits this policy, so it cannot reach another host either. */
export const confinePages: MiddlewareHandler = secureHeaders({
  strictTransportSecurity: false,
  xFrameOptions: 'DENY',
  contentSecurityPolicy: {
    defaultSrc: ["'none'"],
    scriptSrc: ["'self'"],
    connectSrc: ["'self'"],
    styleSrc: ["'unsafe-inline'"],
    imgSrc: ["'self'", 'data:'],
    baseUri: ["'none'"],
    formAction: ["'none'"],
    frameAncestors: ["'none'"],
  },
})
