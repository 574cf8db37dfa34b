import kafkajs, { type Admin, type ITopicConfig } from 'kafkajs'
import type { Endpoint } from '../model/endpoint.ts'
import type { TopicOptions } from '../model/sink.ts'
import { retry } from '../model/time.ts'
import { persistently, refusalOf, withAdmin } from './admin-client.ts'

/** The first request about any group makes the broker create its offsets topic, which no trial should wait for. */
export async function checkGroupCoordinator(broker: Endpoint, groupId = 'kappabench-readiness'): Promise<void> {
  await persistently(broker, 'Kafka had no group coordinator', (admin) => admin.fetchOffsets({ groupId }))
}

function topicConfig(
  topic: string,
  numPartitions: number,
  { replicationFactor, settings }: TopicOptions,
): ITopicConfig {
  const configEntries = Object.entries(settings ?? {}).map(([name, value]) => ({ name, value }))
  return { topic, numPartitions, replicationFactor, configEntries }
}

async function partitionsOnceLed(admin: Admin, topic: string, signal: AbortSignal): Promise<number> {
  const failure = `The topic ${topic} had no leader`
  return (await retry(() => admin.fetchTopicOffsets(topic), { ms: 25_000, pauseMs: 5, failure, signal })).length
}

/** Resolves once every partition has a leader that answers. */
export async function createTopic(
  broker: Endpoint,
  topic: string,
  partitions: number,
  signal: AbortSignal,
  options: TopicOptions = {},
): Promise<void> {
  const topics = [topicConfig(topic, partitions, options)]
  let attempts = 0
  const create = async (admin: Admin): Promise<boolean> => {
    // An attempt whose answer was lost may have made it.
    const isOurs = attempts++ > 0
    if (!(await admin.createTopics({ topics, waitForLeaders: false })) && !isOurs) return false
    await partitionsOnceLed(admin, topic, signal)
    return true
  }
  if (!(await persistently(broker, `Kafka did not create the topic ${topic}`, create, signal)))
    throw new Error(`The topic ${topic} already exists.`)
}

/** Creates the topic if it is missing, and gives the number of partitions that it really has. */
export function ensureTopic(
  broker: Endpoint,
  topic: string,
  partitions: number,
  signal: AbortSignal,
  options: TopicOptions = {},
): Promise<number> {
  const ensure = async (admin: Admin): Promise<number> => {
    // A user who may not create topics can still use one that exists.
    if (!(await admin.listTopics()).includes(topic))
      await admin.createTopics({ topics: [topicConfig(topic, partitions, options)], waitForLeaders: false })
    return partitionsOnceLed(admin, topic, signal)
  }
  return persistently(broker, `Kafka did not create the topic ${topic}`, ensure, signal)
}

/** Rejects with the cluster's reason if it would refuse this topic. It creates nothing. */
export async function rehearseTopic(broker: Endpoint, topic: string, options: TopicOptions): Promise<void> {
  const topics = [topicConfig(topic, 1, options)]
  await withAdmin(broker, (admin) => admin.createTopics({ topics, validateOnly: true, waitForLeaders: false }))
}

export function listTopics(broker: Endpoint): Promise<string[]> {
  return persistently(broker, 'Kafka did not list its topics', (admin) => admin.listTopics())
}

const unlessRefusedAs =
  (refusal: string) =>
  (error: unknown): void => {
    if (refusalOf(error) !== refusal) throw error
  }

/** Does nothing if the topic is gone. */
export async function deleteTopic(broker: Endpoint, topic: string): Promise<void> {
  // A broker's list of topics may lag, so the controller is asked whatever it says.
  const remove = (admin: Admin): Promise<void> =>
    admin.deleteTopics({ topics: [topic] }).catch(unlessRefusedAs('UNKNOWN_TOPIC_OR_PARTITION'))
  await persistently(broker, `Kafka did not delete the topic ${topic}`, remove)
}

/** Does nothing if the group is gone. A killed member keeps it until its session has run out. */
export async function deleteGroup(broker: Endpoint, group: string, signal: AbortSignal): Promise<void> {
  const failure = `Kafka did not delete the group ${group}`
  const remove = (): Promise<unknown> =>
    persistently(broker, failure, (admin) => admin.deleteGroups([group]), signal)
      .catch(unlessRefusedAs('GROUP_ID_NOT_FOUND'))
      // Kafka itself drops an empty group whose topic is gone, some minutes later.
      .catch(unlessRefusedAs('GROUP_AUTHORIZATION_FAILED'))
  const isFinal = (error: unknown): boolean => refusalOf(error) !== 'NON_EMPTY_GROUP'
  await retry(remove, { ms: 60_000, pauseMs: 500, failure, signal, isFinal })
}

/** By partition, the offset after the last record. */
export async function endOffsets(broker: Endpoint, topic: string): Promise<number[]> {
  const failure = `Kafka gave no offsets of ${topic}`
  const offsets = await persistently(broker, failure, (admin) => admin.fetchTopicOffsets(topic))
  return offsets.toSorted((a, b) => a.partition - b.partition).map(({ high }) => Number(high))
}

/** The node id of a partition's leader. */
export function leaderIdOf(broker: Endpoint, topic: string, partition: number): Promise<number> {
  return persistently(broker, `Kafka named no leader of ${topic}`, async (admin) => {
    const { topics } = await admin.fetchTopicMetadata({ topics: [topic] })
    const leader = topics[0]?.partitions.find(({ partitionId }) => partitionId === partition)?.leader ?? -1
    if (leader < 0) throw new Error(`partition ${partition} has none`)
    return leader
  })
}

/** Rejects unless this node is among the in-sync replicas of each of its partitions of the topic. */
export async function checkInSync(broker: Endpoint, nodeId: number, topic: string): Promise<void> {
  const { topics } = await withAdmin(broker, (admin) => admin.fetchTopicMetadata({ topics: [topic] }))
  for (const { replicas, isr, leader, partitionId } of topics.flatMap(({ partitions }) => partitions)) {
    if (leader < 0 || (replicas.includes(nodeId) && !isr.includes(nodeId)))
      throw new Error(`it is behind in partition ${partitionId}`)
  }
}

export interface ClusterFacts {
  brokers: number
  /** Of one broker, without its secrets and whatever it does not know. Empty if this user may not read them. */
  settings: Record<string, string>
}

export function describeCluster(broker: Endpoint): Promise<ClusterFacts> {
  return withAdmin(broker, async (admin) => {
    const { brokers } = await admin.describeCluster()
    const resources = [{ type: kafkajs.ConfigResourceTypes.BROKER, name: String(brokers[0]?.nodeId) }]
    const answer = await admin
      .describeConfigs({ resources, includeSynonyms: false })
      .catch(unlessRefusedAs('CLUSTER_AUTHORIZATION_FAILED'))
    const entries = (answer?.resources[0]?.configEntries ?? []).filter(({ isSensitive }) => !isSensitive)
    return {
      brokers: brokers.length,
      settings: Object.fromEntries(entries.map(({ configName, configValue }) => [configName, configValue])),
    }
  })
}
