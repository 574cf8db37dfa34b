import { checkInSync, endOffsets, leaderIdOf } from '../kafka/admin.ts'
import { retry } from '../model/time.ts'
import { nodeIdOf } from '../services/kafka/server.ts'
import type { StartedServer } from '../services/server-pool.ts'
import type { Stage } from './rig.ts'

/** The broker of ours that leads a partition just now. */
export async function leaderOf({ broker, brokers }: Stage, topic: string, partition: number): Promise<StartedServer> {
  const id = await leaderIdOf(broker, topic, partition)
  const leader = brokers.find((_, node) => nodeIdOf(node) === id)
  if (!leader) throw new Error(`The leader of ${topic} is not a broker that we started.`)
  return leader
}

/** Resolves once a restarted broker serves again, and has caught up with the topic. */
export async function brokerReady(
  { brokers }: Stage,
  server: StartedServer,
  topic: string,
  signal: AbortSignal,
): Promise<void> {
  const { host, port } = server.endpoint
  const check = async (): Promise<void> => {
    await checkInSync({ host, port }, nodeIdOf(brokers.indexOf(server)), topic)
    await endOffsets({ host, port }, topic)
  }
  await retry(check, { ms: 240_000, pauseMs: 250, failure: `${server.name} did not come back`, signal })
}
