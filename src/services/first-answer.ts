import { once } from 'node:events'
import { connect } from 'node:net'

/** A connection alone proves nothing, since Docker accepts it on a published port before the server listens. */
export async function firstAnswer(host: string, port: number, request: Buffer, signal: AbortSignal): Promise<Buffer> {
  const socket = connect({ host, port })
  socket.on('end', () => socket.destroy(new Error('the server hung up'))).write(request)
  const [answer] = await once(socket, 'data', { signal }).finally(() => socket.destroy())
  return answer
}
