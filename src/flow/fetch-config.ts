import { InputError, messageOf } from '../model/errors.ts'
import { retry } from '../model/time.ts'
import { configPathOf, TOKEN_VARIABLE } from './coordinator-contract.ts'
import { MOST_DOCUMENT_BYTES } from './document.ts'

/** A coordinator that starts beside its adapters may not be listening yet. */
const GIVE_UP_MS = 10_000
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/

function originOf(coordinator: string): string {
  const address = coordinator.includes('://') ? coordinator : `http://${coordinator}`
  const url = URL.canParse(address) ? new URL(address) : undefined
  // The message leaves the address out, since it may be the one that holds the token.
  if (!url || !/^https?:$/.test(url.protocol))
    throw new InputError('--coordinator takes an address such as http://127.0.0.1:7400.')
  if (url.search || url.hash || url.username || url.password)
    throw new InputError(`Give --coordinator the address alone, and put the token in ${TOKEN_VARIABLE}.`)
  if (url.protocol === 'http:' && !LOOPBACK.test(url.hostname))
    throw new InputError('The answer names a command to run, so a coordinator on another machine needs https.')
  return url.origin
}

/** The text of the adapter's file that the coordinator keeps under this id. */
export async function fetchConfig(coordinator: string, id: string, signal: AbortSignal): Promise<string> {
  const origin = originOf(coordinator)
  const token = process.env[TOKEN_VARIABLE]?.trim()
  if (!token || !/^[!-~]+$/.test(token))
    throw new InputError(`Set the environment variable ${TOKEN_VARIABLE} to the token that the coordinator printed.`)
  const ask = async (): Promise<string> => {
    const headers = { authorization: `Bearer ${token}` }
    const response = await fetch(origin + configPathOf(id), { headers, redirect: 'manual', signal }).catch((error) => {
      throw new Error(messageOf(error.cause ?? error))
    })
    const { status } = response
    if (status === 200) return boundedText(response)
    await response.body?.cancel()
    if (status === 404) throw new InputError(`The coordinator at ${origin} has no adapter "${id}".`)
    if (status === 401 || status === 403)
      throw new InputError(`The coordinator at ${origin} refused the token in ${TOKEN_VARIABLE}.`)
    throw new (status < 500 ? InputError : Error)(`The coordinator at ${origin} answered with status ${status}.`)
  }
  const failure = `The coordinator at ${origin} gave no configuration`
  return retry(ask, { ms: GIVE_UP_MS, pauseMs: 250, failure, signal, isFinal: (error) => error instanceof InputError })
}

/** Stops just past the limit, which the check then reports. */
async function boundedText({ body }: Response): Promise<string> {
  const pieces: Uint8Array[] = []
  let size = 0
  for await (const piece of body ?? []) {
    pieces.push(piece)
    size += piece.length
    if (size > MOST_DOCUMENT_BYTES) break
  }
  return Buffer.concat(pieces).toString()
}
