import { useEffect, useState } from 'react'
import type { RefusalBody } from '../../coordinator/protocol.ts'
import { Store } from './store.ts'

/** Stopping a run can take half of this. */
const DEADLINE_MS = 60_000

/** Null if there is none, or the server has refused it. */
export const token = new Store(localStorage.getItem('token'))

export function setToken(value: string): void {
  localStorage.setItem('token', value)
  token.set(value)
}

// The address with a new token may have been opened in another tab.
addEventListener('storage', ({ key, newValue }) => key === 'token' && token.set(newValue))

export class ApiError extends Error {
  constructor(
    /** 0 if there was no answer. */
    readonly status: number,
    readonly body: RefusalBody,
  ) {
    super(body.message)
  }
}

/** Rejects with an `ApiError`. */
export async function request(path: string, method = 'GET', body?: object): Promise<Response> {
  const offered = token.get()
  const response = await fetch(`/api${path}`, {
    method,
    headers: { authorization: `Bearer ${offered}`, 'content-type': 'application/json' },
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(DEADLINE_MS),
  }).catch(() => {
    throw new ApiError(0, { message: 'The server does not answer. Is "kappabench serve" still running?' })
  })
  if (response.ok) return response
  if (response.status === 401 && offered === token.get()) token.set(null)
  throw new ApiError(response.status, await response.json().catch(() => ({ message: response.statusText })))
}

export async function api<T>(path: string, method?: string, body?: object): Promise<T> {
  return (await request(path, method, body)).json()
}

export const withPath = (route: string, path: string): string => `${route}?${new URLSearchParams({ path })}`

const lastAnswers = new Map<string, unknown>()

/** For a list: shows the last answer at once, and asks again when the window gets the focus or `cause` changes. */
export function useFetched<T>(path: string, cause?: unknown): { value: T | undefined; error: string | undefined } {
  const [answer, setAnswer] = useState<{ error?: string }>({})
  useEffect(() => {
    const ask = (): void =>
      void api<T>(path).then(
        (value) => {
          lastAnswers.set(path, value)
          setAnswer({})
        },
        ({ message }: ApiError) => setAnswer({ error: message }),
      )
    ask()
    addEventListener('focus', ask)
    return () => removeEventListener('focus', ask)
  }, [path, cause])
  return { value: lastAnswers.get(path) as T | undefined, error: answer.error }
}
