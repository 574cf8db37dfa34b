import { InputError } from './errors.ts'

export interface Address {
  host: string
  port: number
}

export const saslMechanisms = ['PLAIN', 'SCRAM-SHA-256', 'SCRAM-SHA-512'] as const
export type SaslMechanism = (typeof saslMechanisms)[number]

/** Those that Cassandra takes for both reads and writes. */
export const consistencies = ['LOCAL_ONE', 'ONE', 'TWO', 'THREE', 'LOCAL_QUORUM', 'QUORUM', 'ALL'] as const
export type Consistency = (typeof consistencies)[number]

export interface Login {
  user: string
  /** The name of the environment variable that holds the password. It is read only where a client is opened. */
  passwordEnv: string
  /** For Kafka. */
  mechanism?: SaslMechanism
}

/** Where and how a client reaches a service. It holds no secret, so it may be stored, logged and sent. */
export interface Endpoint extends Address {
  /** The cluster's further addresses, any of which will do for a first connection. */
  others?: readonly Address[]
  /** Further ports of a server that has several roles. */
  ports?: Readonly<Record<string, number>>
  /** The user's own cluster, which we did not start. */
  attached?: true
  /** `ca` is PEM text, so that a client on another machine needs no file. Without it, the system's roots are trusted. */
  tls?: { ca?: string }
  login?: Login
  /** Cassandra's. A keyspace that is named here exists already. */
  keyspace?: string
  dataCenter?: string
  consistency?: Consistency
  /** HBase's: its parent node in ZooKeeper, and a namespace that exists already. */
  znode?: string
  namespace?: string
  /** Druid's, where the endpoint itself is a broker and not a router. */
  overlord?: Address
}

export function addressText({ host, port }: Address): string {
  return host.includes(':') ? `[${host}]:${port}` : `${host}:${port}`
}

/** The reverse of `addressText`. */
export function addressOf(text: string): Address {
  const colon = text.lastIndexOf(':')
  return { host: text.slice(0, colon).replace(/[[\]]/g, ''), port: Number(text.slice(colon + 1)) }
}

export function addressesOf({ host, port, others = [] }: Endpoint): Address[] {
  return [{ host, port }, ...others]
}

export function passwordOf({ user, passwordEnv }: Login): string {
  const password = process.env[passwordEnv]
  if (!password) throw new InputError(`Set the environment variable ${passwordEnv} to the password of ${user}.`)
  return password
}
