import type { Consistency, Endpoint } from '../../model/endpoint.ts'
import type { Inspection } from '../../model/sink.ts'
import { suggest } from '../../model/spelling.ts'
import { type Client, DEFAULT_CONSISTENCY, localNodesOf, MOST_REPLICAS, openClient, SCHEMA_READ } from './client.ts'

const replicasNeeded: Partial<Record<Consistency, number>> = { TWO: 2, THREE: 3 }

/** By data centre, or under `replication_factor` for a keyspace that takes no note of them. */
async function replicasOf(client: Client, keyspace: string | undefined): Promise<Record<string, string>> {
  if (!keyspace) return { [client.dataCenter]: String(Math.min(MOST_REPLICAS, localNodesOf(client))) }
  const { rows } = await client.execute(
    'SELECT keyspace_name, replication FROM system_schema.keyspaces',
    [],
    SCHEMA_READ,
  )
  const names: string[] = rows.map((row) => row.keyspace_name)
  const found = rows[names.indexOf(keyspace)]
  if (!found) throw new Error(`it has no keyspace "${keyspace}". ${suggest(keyspace, names)}`)
  const { class: _, ...replicas } = found.replication
  return replicas
}

export async function inspectCassandra(endpoint: Endpoint): Promise<Inspection> {
  await using client = await openClient(endpoint)
  const { dataCenter, hosts } = client
  const { keyspace, consistency = DEFAULT_CONSISTENCY } = endpoint
  const replicas = await replicasOf(client, keyspace)
  const counted = consistency.startsWith('LOCAL_')
    ? [replicas[dataCenter] ?? replicas.replication_factor ?? '0']
    : Object.values(replicas)
  const count = counted.reduce((sum, factor) => sum + Number.parseInt(factor, 10), 0)
  if (count < (replicasNeeded[consistency] ?? 1))
    throw new Error(
      `the keyspace has too few replicas for ${consistency} in ${dataCenter}: ${JSON.stringify(replicas)}`,
    )
  return {
    endpoint: { ...endpoint, dataCenter },
    version: hosts.values()[0]?.cassandraVersion ?? null,
    settings: { nodes: String(hosts.length), dataCenter, replicas: JSON.stringify(replicas), consistency },
  }
}
