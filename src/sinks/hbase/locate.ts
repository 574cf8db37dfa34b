import { promisify } from 'node:util'
import { type Address, addressesOf, addressText, type Endpoint } from '../../model/endpoint.ts'
import { within } from '../../model/time.ts'
import { decodeServerNode, zooKeeper } from './protocol.ts'

const ANSWER_TIMEOUT_MS = 8000
const nodes = { master: 'master', regionServer: 'meta-region-server' }

/** Asks every member of the quorum at once, so that a dead one costs no time. */
async function readNode(endpoint: Endpoint, path: string): Promise<Buffer> {
  const clients = addressesOf(endpoint).map((address) => zooKeeper.createClient(addressText(address), {}))
  try {
    for (const client of clients) client.connect()
    const answers = Promise.any(clients.map((client) => promisify(client.getData.bind(client))(path)))
    return await within(answers, { ms: ANSWER_TIMEOUT_MS, failure: "HBase's ZooKeeper did not answer" })
  } catch (error) {
    const name = error instanceof AggregateError ? error.errors[0].name : undefined
    if (name === 'NO_NODE') throw new Error(`ZooKeeper has no node ${path}, so HBase is down or has another znode`)
    throw name ? new Error(`HBase's ZooKeeper did not give ${path}: ${name}`) : error
  } finally {
    for (const client of clients) client.close()
  }
}

/** The active master, or the region server that holds hbase:meta. In a cluster, either may move. */
export async function locate(endpoint: Endpoint, role: keyof typeof nodes): Promise<Address> {
  const { host, ports, znode = '/hbase' } = endpoint
  if (ports?.[role]) return { host, port: ports[role] }
  const path = `${znode}/${nodes[role]}`
  const server = decodeServerNode(await readNode(endpoint, path))?.server
  if (!server) throw new Error(`ZooKeeper's node ${path} names no server of HBase`)
  return { host: server.hostName, port: server.port }
}
