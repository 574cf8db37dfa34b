import {
  heartbeatV4,
  joinGroupV7,
  leaveGroupV4,
  metadataV12,
  offsetCommitV8,
  offsetFetchV8,
  syncGroupV5,
} from '@platformatic/kafka/apis'
import type { Endpoint } from '../model/endpoint.ts'
import { InputError } from '../model/errors.ts'
import { retry, sleep, within } from '../model/time.ts'
import { isUsersToFix } from './connect.ts'
import { CoordinatorLink, GroupRefusal } from './coordinator-link.ts'
import * as protocol from './group-protocol.ts'
import { GIVE_UP_MS, RETRY_PAUSE_MS } from './topic-links.ts'

// The shortest that a broker allows by default, since a killed member's partitions wait this long for another.
const SESSION_MS = 6000
// Under the time after which the library gives a request up.
const REBALANCE_MS = 20_000
const HEARTBEAT_MS = 1000
const BEATS_PER_COUNT = 10
const MUST_JOIN = ['MEMBER_ID_REQUIRED', 'UNKNOWN_MEMBER_ID', 'REBALANCE_IN_PROGRESS', 'ILLEGAL_GENERATION']

export interface Commit {
  topic: string
  partition: number
  /** The next one to read. It is 0 if the group has committed nothing. */
  offset: number
  metadata: string
}

/** One generation's share of the topics. */
export interface Assignment {
  commits: Commit[]
  /** One attempt to read them again. */
  refresh(): Promise<Commit[]>
  /** Aborts when the share may change. */
  revoked: AbortSignal
  /** One attempt. Kafka refuses it once a later generation has begun. */
  commit(commits: readonly Commit[]): Promise<void>
}

/** Membership of a consumer group. The library's own cannot commit metadata, and retries a commit across generations. */
export class GroupMember implements AsyncDisposable {
  /** Why the last attempt to join failed, until one succeeds. */
  obstacle: unknown
  private readonly link: CoordinatorLink
  private revoking = new AbortController()
  private id = ''
  private hasLeft = false
  private sessionMs = SESSION_MS

  constructor(
    broker: Endpoint,
    private readonly group: string,
    private readonly topics: readonly string[],
    private readonly instanceId: string | null = null,
  ) {
    this.link = new CoordinatorLink(broker, group)
  }

  /** Joins, which ends the last assignment. It waits for topics that do not exist yet. */
  join(signal: AbortSignal): Promise<Assignment> {
    this.revoking.abort()
    const attempt = async (): Promise<Assignment> => {
      try {
        const assignment = await this.joinOnce()
        this.obstacle = undefined
        return assignment
      } catch (error) {
        this.obstacle = error
        throw error instanceof GroupRefusal ? this.learnFrom(error) : error
      }
    }
    return retry(attempt, {
      ms: GIVE_UP_MS,
      pauseMs: RETRY_PAUSE_MS,
      failure: `Kafka gave no partitions to the group ${this.group}`,
      signal,
      isFinal: isUsersToFix,
    })
  }

  /** One attempt to read the whole group's commits. */
  async allCommits(): Promise<Commit[]> {
    return this.commitsOf(await this.partitions())
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.hasLeft = true
    this.revoking.abort()
    if (this.id) {
      const members = [{ memberId: this.id, groupInstanceId: this.instanceId }]
      const left = this.link.ask((connection) => leaveGroupV4.api.async(connection, this.group, members))
      // If it cannot leave, its session runs out instead.
      await within(left, { ms: 5000, failure: 'The group was not left' }).catch(() => {})
    }
    this.link[Symbol.dispose]()
  }

  private async joinOnce(): Promise<Assignment> {
    const { link, group, instanceId } = this
    const all = await this.partitions()
    const protocols = [{ name: protocol.PROTOCOL, metadata: protocol.encodeSubscription(this.topics) }]
    const { memberId, generationId, members } = await link.ask((connection) =>
      joinGroupV7.api.async(
        connection,
        group,
        this.sessionMs,
        REBALANCE_MS,
        this.id,
        instanceId,
        'consumer',
        protocols,
      ),
    )
    const id = memberId ?? ''
    this.id = id
    // Only the leader is told of the members.
    const shares = members
      .toSorted((a, b) => (a.groupInstanceId ?? a.memberId).localeCompare(b.groupInstanceId ?? b.memberId))
      .map(({ memberId }, index) => ({
        memberId,
        assignment: protocol.encodeAssignment(all, { index, members: members.length }),
      }))
    const { assignment } = await link.ask((connection) =>
      syncGroupV5.api.async(connection, group, generationId, id, instanceId, 'consumer', protocol.PROTOCOL, shares),
    )
    const refresh = (): Promise<Commit[]> => this.commitsOf(protocol.shareOf(all, protocol.decodeTurn(assignment)))
    const commits = await refresh()
    if (this.hasLeft) throw new Error('The group was left.')
    const revoking = new AbortController()
    this.revoking = revoking
    this.keepAlive(generationId, all, revoking.signal).catch(() => revoking.abort())
    return { commits, refresh, revoked: revoking.signal, commit: (each) => this.commit(generationId, id, each) }
  }

  /** Gives the error to throw. */
  private learnFrom(refusal: GroupRefusal): Error {
    if (refusal.id === 'MEMBER_ID_REQUIRED') this.id = refusal.memberId
    else if (refusal.id === 'UNKNOWN_MEMBER_ID') this.id = ''
    else if (refusal.id === 'INVALID_SESSION_TIMEOUT' && this.sessionMs < GIVE_UP_MS) this.sessionMs *= 2
    else if (refusal.id === 'FENCED_INSTANCE_ID')
      return new InputError(`Another adapter has joined the group ${this.group} as ${this.instanceId}.`)
    else if (!refusal.isRetriable && !MUST_JOIN.includes(refusal.id))
      return new InputError(`Kafka refused the group ${this.group}: ${refusal.message}`)
    return refusal
  }

  /** Rejects when the member must join again. */
  private async keepAlive(generation: number, all: protocol.TopicPartitions[], signal: AbortSignal): Promise<never> {
    for (let beat = 1; ; beat++) {
      await sleep(HEARTBEAT_MS, signal)
      await this.link
        .ask((connection) => heartbeatV4.api.async(connection, this.group, generation, this.id, this.instanceId))
        .catch((error) => {
          if (error instanceof GroupRefusal && (!error.isRetriable || MUST_JOIN.includes(error.id))) throw error
        })
      if (beat % BEATS_PER_COUNT > 0) continue
      const now = await this.partitions().catch(() => all)
      if (JSON.stringify(now) !== JSON.stringify(all)) throw new Error('A topic has new partitions.')
    }
  }

  private async partitions(): Promise<protocol.TopicPartitions[]> {
    const all = []
    for (const topic of this.topics) {
      const { topics } = await this.link
        .ask((connection) => metadataV12.api.async(connection, [topic], false, false))
        .catch((error) => {
          throw error.id === 'UNKNOWN_TOPIC_OR_PARTITION' ? new Error(`the topic ${topic} does not exist`) : error
        })
      all.push({ topic, partitions: [...(topics[0]?.partitions ?? []).keys()] })
    }
    return all
  }

  private async commitsOf(wanted: readonly protocol.TopicPartitions[]): Promise<Commit[]> {
    const topics = wanted.map(({ topic, partitions }) => ({ name: topic, partitionIndexes: partitions }))
    const { groups } = await this.link.ask((connection) =>
      offsetFetchV8.api.async(connection, [{ groupId: this.group, memberEpoch: -1, topics }], false),
    )
    return (groups[0]?.topics ?? []).flatMap(({ name, partitions }) =>
      partitions.map(({ partitionIndex, committedOffset, metadata }) => ({
        topic: name,
        partition: partitionIndex,
        offset: Math.max(0, Number(committedOffset)),
        metadata: metadata ?? '',
      })),
    )
  }

  private async commit(generation: number, id: string, commits: readonly Commit[]): Promise<void> {
    const topics = [...Map.groupBy(commits, ({ topic }) => topic)].map(([name, own]) => ({
      name,
      partitions: own.map(({ partition, offset, metadata }) => ({
        partitionIndex: partition,
        committedOffset: BigInt(offset),
        committedLeaderEpoch: -1,
        committedMetadata: metadata,
      })),
    }))
    await this.link.ask((connection) =>
      offsetCommitV8.api.async(connection, this.group, generation, id, this.instanceId, topics),
    )
  }
}
