import { type ConnectionOptions, checkServerIdentity } from 'node:tls'
import cassandra from 'cassandra-driver'
import { addressesOf, addressText, type Consistency, type Endpoint, passwordOf } from '../../model/endpoint.ts'
import { messageOf } from '../../model/errors.ts'

export const DEFAULT_CONSISTENCY: Consistency = 'LOCAL_QUORUM'
/** In a keyspace that we make. */
export const MOST_REPLICAS = 3

const { localOne, one, two, three, localQuorum, quorum, all } = cassandra.types.consistencies
const levels: Record<Consistency, number> = {
  LOCAL_ONE: localOne,
  ONE: one,
  TWO: two,
  THREE: three,
  LOCAL_QUORUM: localQuorum,
  QUORUM: quorum,
  ALL: all,
}

/** Each node has its own copy of the schema's tables, so no higher level can be met. */
export const SCHEMA_READ = { consistency: localOne }

export type Client = cassandra.Client & AsyncDisposable & { dataCenter: string }

function tlsOptionsOf(endpoint: Endpoint): ConnectionOptions {
  return {
    ...endpoint.tls,
    // The driver's own default trusts anyone.
    rejectUnauthorized: true,
    // The driver connects by IP address, so a certificate may also bear any name that the user gave.
    checkServerIdentity(address, certificate): Error | undefined {
      const names = [address, ...addressesOf(endpoint).map(({ host }) => host)]
      const faults = names.map((name) => checkServerIdentity(name, certificate))
      return faults.includes(undefined) ? undefined : faults[0]
    },
  }
}

async function connect(endpoint: Endpoint, routing: cassandra.ClientOptions): Promise<cassandra.Client> {
  const { tls, login, consistency = DEFAULT_CONSISTENCY } = endpoint
  const client = new cassandra.Client({
    contactPoints: addressesOf(endpoint).map(addressText),
    isMetadataSyncEnabled: false,
    socketOptions: { readTimeout: 30_000 },
    queryOptions: { consistency: levels[consistency] },
    // Nodes name their peers without a port.
    protocolOptions: { port: endpoint.port },
    ...(tls && { sslOptions: tlsOptionsOf(endpoint) }),
    ...(login && { credentials: { username: login.user, password: passwordOf(login) } }),
    ...routing,
  })
  await client.connect().catch(async (error) => {
    await client.shutdown()
    const causes = new Set(Object.values(error.innerErrors ?? {}).map(messageOf))
    throw new Error(`Cassandra took no connection: ${[...causes].slice(0, 3).join('; ') || messageOf(error)}`)
  })
  return client
}

async function firstDataCenter(endpoint: Endpoint): Promise<string> {
  const client = await connect(endpoint, {
    policies: { loadBalancing: new cassandra.policies.loadBalancing.RoundRobinPolicy() },
    pooling: { warmup: false },
  })
  // The first host is the contact point that answered.
  const dataCenter = client.hosts.values().find(({ datacenter }) => datacenter)?.datacenter
  await client.shutdown()
  return dataCenter ?? ''
}

export async function openClient(endpoint: Endpoint): Promise<Client> {
  const dataCenter = endpoint.dataCenter ?? (endpoint.attached ? await firstDataCenter(endpoint) : 'datacenter1')
  const client = await connect(endpoint, { localDataCenter: dataCenter })
  return Object.assign(client, { dataCenter, [Symbol.asyncDispose]: () => client.shutdown() })
}

export function localNodesOf({ hosts, dataCenter }: Client): number {
  return hosts.values().filter(({ datacenter }) => datacenter === dataCenter).length
}
