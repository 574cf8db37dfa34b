import { randomInt } from 'node:crypto'
import { createServer } from 'node:net'

export const LOOPBACK = '127.0.0.1'
const handedOut = new Set<number>()

/** Picks below the range that the kernel gives to outgoing connections, so a port stays free across a restart. */
export async function freePorts(count: number): Promise<number[]> {
  const ports: number[] = []
  for (let tries = 0; ports.length < count; tries++) {
    if (tries > 1000) throw new Error(`No free port was found on ${LOOPBACK}.`)
    // `fetch` refuses some ports, of which the highest is 10,080.
    const port = randomInt(10_100, 32_000)
    if (handedOut.has(port) || !(await isFree(port))) continue
    handedOut.add(port)
    ports.push(port)
  }
  return ports
}

export function releasePorts(ports: readonly number[]): void {
  for (const port of ports) handedOut.delete(port)
}

function isFree(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const server = createServer()
    server.once('error', () => resolve(false)).listen(port, LOOPBACK, () => server.close(() => resolve(true)))
  })
}
