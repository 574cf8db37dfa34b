import { addressOf, type Consistency, type SaslMechanism } from './endpoint.ts'
import { type Settings, storesOf } from './settings.ts'

export const attachableNames = ['kafka', 'cassandra', 'hbase', 'druid', 'storm'] as const
export type AttachableName = (typeof attachableNames)[number]

export const titles: Record<AttachableName, string> = {
  kafka: 'Kafka',
  cassandra: 'Cassandra',
  hbase: 'HBase',
  druid: 'Druid',
  storm: 'Storm',
}

/** One of the user's own clusters, as a file names it. Which keys a service takes is in docs/clusters.md. */
export interface Attached {
  /** Kafka's brokers, Cassandra's nodes, HBase's ZooKeeper, Druid's router or Storm's Nimbus, each as host:port. */
  address: string[]
  tls?: boolean
  caFile?: string
  user?: string
  passwordEnv?: string
  sasl?: SaslMechanism
  /** Starts the name of every topic and consumer group. */
  topicPrefix?: string
  keyspace?: string
  dataCenter?: string
  consistency?: Consistency
  znode?: string
  namespace?: string
  overlord?: string
}

/** The services that are the user's own. The rest are started as usual. */
export type Attach = Partial<Record<AttachableName, Attached>>

/** The environment variables that a process which opens clients must be given. */
export function secretNamesOf(attach: Attach): string[] {
  return [...new Set(Object.values(attach).flatMap(({ passwordEnv }) => passwordEnv ?? []))]
}

export function isOnLoopback({ address }: Attached): boolean {
  return address.every((text) => /^(localhost|127(\.\d+){3}|::1|0\.0\.0\.0)$/.test(addressOf(text).host))
}

export function isUsedBy(service: AttachableName, settings: Settings): boolean {
  return ['kafka', settings.processor, ...storesOf(settings)].includes(service)
}

export function hostsOf(attach: Attach): string[] {
  return Object.values(attach).flatMap(({ address }) => address.map((text) => addressOf(text).host))
}
