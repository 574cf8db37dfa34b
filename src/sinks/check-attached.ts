import { type AttachableName, titles } from '../model/attach.ts'
import { addressesOf, addressText, type Endpoint, passwordOf } from '../model/endpoint.ts'
import { InputError, messageOf } from '../model/errors.ts'
import type { Inspection, StoreName } from '../model/sink.ts'
import { within } from '../model/time.ts'
import { loadSink } from './sinks.ts'

const ANSWER_TIMEOUT_MS = 10_000

/** What the clients' own words leave a user to guess. */
const HINTS: [symptom: RegExp, hint: string][] = [
  [/self.signed|unable to (verify|get local)/i, "Give the certificate of the cluster's authority as caFile."],
  [
    /closed connection|socket (hang|was closed|disconnected)|wrong version number|ECONNRESET|Parse Error/i,
    'Check whether it needs tls and a user.',
  ],
]

/** Gives the check ten seconds, and turns its failure into an `InputError` that names the service. */
export async function checking<T>(
  service: AttachableName,
  endpoint: Endpoint,
  check: () => Promise<T>,
  signal: AbortSignal,
): Promise<T> {
  try {
    if (endpoint.login) passwordOf(endpoint.login)
    return await within(check(), { ms: ANSWER_TIMEOUT_MS, failure: 'it did not answer', signal })
  } catch (error) {
    signal.throwIfAborted()
    const cause = messageOf(error).trim().replace(/\n.*/s, '')
    const hint = HINTS.find(([symptom]) => symptom.test(cause))?.[1] ?? ''
    const where = addressesOf(endpoint).map(addressText).join(', ')
    throw new InputError(
      `${titles[service]} at ${where} cannot be used: ${cause.replace(/(?<![.?])$/, '.')} ${hint}`.trim(),
    )
  }
}

export async function checkAttached(kind: StoreName, endpoint: Endpoint, signal: AbortSignal): Promise<Inspection> {
  const sink = await loadSink(kind)
  return checking(kind, endpoint, () => sink.inspect(endpoint, signal), signal)
}
