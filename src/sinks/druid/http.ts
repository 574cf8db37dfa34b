import { request as httpRequest, type IncomingMessage } from 'node:http'
import { request as httpsRequest } from 'node:https'
import { text } from 'node:stream/consumers'
import { type Address, addressText, type Endpoint, passwordOf } from '../../model/endpoint.ts'
import { type Deadline, within } from '../../model/time.ts'

const ANSWER_TIMEOUT_MS = 120_000
const MOST_REDIRECTS = 3

export interface Target {
  endpoint: Endpoint
  url: URL
}

/** An object is posted, and null gets the URL. */
type Body = object | null | 'DELETE'

/** Druid answered, and its answer was an error. */
class DruidError extends Error {
  constructor(
    url: URL,
    readonly status: number,
    body: string,
  ) {
    const reason = status === 401 ? 'the user or the password is wrong or missing' : body.slice(0, 500)
    super(`Druid answered ${url.pathname} with ${status}: ${reason}`)
  }
}

export const isAnswer = (error: unknown, ...statuses: number[]): boolean =>
  error instanceof DruidError && statuses.includes(error.status)

export function targetAt(endpoint: Endpoint, address: Address, path: string): Target {
  return { endpoint, url: new URL(`${endpoint.tls ? 'https' : 'http'}://${addressText(address)}${path}`) }
}

/** A router passes on what is meant for the overlord. */
function overlordOf({ host, port, ports, overlord }: Endpoint): Address {
  return overlord ?? { host, port: ports?.overlord ?? port }
}

export const brokerUrl = (endpoint: Endpoint, path: string): Target => targetAt(endpoint, endpoint, `/druid/${path}`)

export const overlordUrl = (endpoint: Endpoint, path: string): Target =>
  targetAt(endpoint, overlordOf(endpoint), `/druid/indexer/v1/${path}`)

export const coordinatorUrl = (endpoint: Endpoint, path: string): Target =>
  targetAt(endpoint, overlordOf(endpoint), `/druid/coordinator/v1/${path}`)

export const taskUrl = (endpoint: Endpoint, task: string, path: string): Target =>
  targetAt(endpoint, { ...endpoint, port: endpoint.ports?.indexer ?? 0 }, `/druid/worker/v1/chat/${task}/${path}`)

// `fetch` takes no certificates to trust.
async function send({ endpoint, url }: Target, body: Body, redirects = 0): Promise<IncomingMessage> {
  const { tls, login } = endpoint
  const json = body && body !== 'DELETE' ? JSON.stringify(body) : undefined
  const options = {
    ...tls,
    method: json ? 'POST' : body ? 'DELETE' : 'GET',
    headers: { 'content-type': 'application/json' },
    auth: login && `${login.user}:${passwordOf(login)}`,
  }
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const request = (tls ? httpsRequest : httpRequest)(url, options, resolve)
    request.on('error', (error: NodeJS.ErrnoException) =>
      reject(new Error(`Druid at ${url.host} could not be reached: ${error.message || error.code}`)),
    )
    request.end(json)
  })
  const { statusCode = 0, headers } = response
  if (statusCode < 300) return response
  const answer = await text(response)
  // An overlord that is not the leader names the one that is. The password never goes from TLS to plain text.
  const leader = statusCode === 307 && headers.location ? new URL(headers.location, url) : undefined
  if (leader?.protocol === url.protocol && redirects < MOST_REDIRECTS)
    return send({ endpoint, url: leader }, body, redirects + 1)
  throw new DruidError(url, statusCode, answer)
}

function deadlineFor({ url }: Target, signal: AbortSignal): Deadline {
  return { ms: ANSWER_TIMEOUT_MS, failure: `Druid did not answer ${url.pathname}`, signal }
}

export async function ask<Answer>(target: Target, body: Body, signal: AbortSignal): Promise<Answer> {
  return JSON.parse(await within(send(target, body).then(text), deadlineFor(target, signal)))
}

/** Resolves once Druid has accepted the request. The answer's text then comes in pieces. */
export async function askForStream(target: Target, body: object, signal: AbortSignal): Promise<AsyncIterable<string>> {
  const deadline = deadlineFor(target, signal)
  return piecesOf(await within(send(target, body), deadline), deadline)
}

async function* piecesOf(response: IncomingMessage, deadline: Deadline): AsyncIterable<string> {
  const pieces = response.setEncoding('utf8')[Symbol.asyncIterator]()
  try {
    for (;;) {
      const { done, value } = await within(pieces.next(), deadline)
      if (done) return
      yield value
    }
  } finally {
    response.destroy()
  }
}
