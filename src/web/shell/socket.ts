import { api, token } from './api.ts'

const RETRY_MS = 1000
/** The server speaks at least every 5 s. */
const SILENCE_MS = 20_000

export interface Listener<T> {
  /** `isFirst` is set for the first message of each connection. */
  onMessage(message: T, isFirst: boolean): void
  onDrop(): void
}

/** Keeps a WebSocket open until the returned function is called. */
export function listen<T>(path: string, { onMessage, onDrop }: Listener<T>): () => void {
  let socket: WebSocket
  let timer: ReturnType<typeof setTimeout>

  function after(ms: number, act: () => void): void {
    clearTimeout(timer)
    timer = setTimeout(act, ms)
  }

  function close(): void {
    clearTimeout(timer)
    Object.assign(socket, { onmessage: null, onclose: null }).close()
  }

  function drop(): void {
    close()
    onDrop()
    // A socket is not told why it was refused. A plain request finds out whether the token is stale.
    api('/folder').catch(() => {})
    after(RETRY_MS, open)
  }

  function open(): void {
    let count = 0
    socket = new WebSocket(`ws://${location.host}/api${path}`, ['kappabench', `token.${token.get()}`])
    socket.onclose = drop
    socket.onmessage = ({ data }) => {
      after(SILENCE_MS, drop)
      onMessage(JSON.parse(data), count++ === 0)
    }
    after(SILENCE_MS, drop)
  }

  open()
  return close
}
