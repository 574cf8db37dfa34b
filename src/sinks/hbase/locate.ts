import { promisify } from 'node:util'
import { type Address, addressesOf, addressText, type Endpoint } from '../../model/endpoint.ts'
import { within } from '../../model/time.ts'
import { decodeServerNode, zooKeeper } from './protocol.ts'

const ANSWER_TIMEOUT_MS = 8000
const nodes = { master: 'master', regionServer: 'meta-region-server' }

/** Gives nothing if there is no such node. It asks every member of the quorum at once, so a dead one costs no time. */
async function readNode(endpoint: Endpoint, path: string): Promise<Buffer | undefined> {
  const clients = addressesOf(endpoint).map((address) => zooKeeper.createClient(addressText(address), {}))
  try {
    const answers = clients.map((client) => {
      client.connect()
      return promisify(client.getData.bind(client))(path).catch(({ name }) => {
        if (name !== 'NO_NODE') throw new Error(`HBase's ZooKeeper did not give ${path}: ${name}`)
        return undefined
      })
    })
    const first = Promise.any(answers).catch(({ errors }: AggregateError) => Promise.reject(errors[0]))
    return await within(first, { ms: ANSWER_TIMEOUT_MS, failure: "HBase's ZooKeeper did not answer" })
  } finally {
    for (const client of clients) client.close()
  }
}

/** The active master, or the region server that holds hbase:meta. In a cluster, either may move. */
export async function locate(endpoint: Endpoint, role: keyof typeof nodes): Promise<Address> {
  const { host, ports, znode = '/hbase' } = endpoint
  if (ports?.[role]) return { host, port: ports[role] }
  const path = `${znode}/${nodes[role]}`
  const data = await readNode(endpoint, path)
  if (!data) throw new Error(`ZooKeeper has no node ${path}, so HBase is down or has another znode`)
  const server = decodeServerNode(data)?.server
  if (!server) throw new Error(`ZooKeeper's node ${path} names no server of HBase`)
  return { host: server.hostName, port: server.port }
}
