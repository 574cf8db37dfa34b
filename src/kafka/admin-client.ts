import kafkajs, { type Admin, type SASLOptions } from 'kafkajs'
import { type Address, addressText, type Endpoint } from '../model/endpoint.ts'
import { nowMs, retry } from '../model/time.ts'
import './calm-kafkajs.ts'
import { connectionOptions } from './connection-options.ts'

const CONNECT_TIMEOUT_MS = 8000
/** Longer than a cluster takes to notice a dead broker. */
const LEADER_CHANGE_MS = 30_000
/** Longer than a broker takes to learn of a new topic. After that, an unknown one is missing. */
const NEW_TOPIC_MS = 3000

async function connectTo(address: Address, broker: Endpoint): Promise<Admin> {
  const { tls, sasl } = connectionOptions(broker)
  const admin = new kafkajs.Kafka({
    clientId: 'kappabench-admin',
    brokers: [addressText(address)],
    logLevel: kafkajs.logLevel.NOTHING,
    connectionTimeout: CONNECT_TIMEOUT_MS,
    retry: { retries: 0 },
    ssl: tls,
    sasl: sasl && ({ ...sasl, mechanism: sasl.mechanism.toLowerCase() } as SASLOptions),
  }).admin()
  try {
    await admin.connect()
    // The client knows no broker until something makes it ask.
    await admin.describeCluster()
    return admin
  } catch (error) {
    await admin.disconnect()
    throw error
  }
}

/** Asks every bootstrap address at once, so that a dead one costs no time. */
async function connectToAny(broker: Endpoint): Promise<Admin> {
  const attempts = connectionOptions(broker).bootstrapBrokers.map((address) => connectTo(address, broker))
  const first = await Promise.any(attempts).catch(({ errors }: AggregateError) => {
    // A broker that answered says more than one that is down.
    throw errors.find((error) => !/Connection timeout|connect E[A-Z]+|getaddrinfo/.test(error.message)) ?? errors[0]
  })
  for (const attempt of attempts)
    attempt.then((admin) => (admin === first ? undefined : admin.disconnect())).catch(() => {})
  return first
}

/** kafkajs wraps the broker's refusal in errors that say only "Topic creation errors" or that retries ran out. */
function innermost(error: unknown): unknown {
  const { cause, errors, groups } = Object(error)
  const inner = errors?.[0] ?? groups?.[0]?.error ?? cause
  return inner ? innermost(inner) : error
}

/** The protocol's name for a refusal, such as `TOPIC_ALREADY_EXISTS`. */
export const refusalOf = (error: unknown): string | undefined => Object(innermost(error)).type

/** Connects for one piece of work only, so that no client outlives a broker or runs beside a trial's clock. */
export async function withAdmin<T>(broker: Endpoint, work: (admin: Admin) => Promise<T>): Promise<T> {
  const admin = await connectToAny(broker).catch((error) => Promise.reject(innermost(error)))
  try {
    return await work(admin)
  } catch (error) {
    throw innermost(error)
  } finally {
    await admin.disconnect()
  }
}

/** Repeats the work through a change of leader. A cluster that cannot be reached at all fails it at once. */
export function persistently<T>(
  broker: Endpoint,
  failure: string,
  work: (admin: Admin) => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  let isReachable = false
  const attempt = (): Promise<T> => {
    isReachable = false
    return withAdmin(broker, (admin) => {
      isReachable = true
      return work(admin)
    })
  }
  const startMs = nowMs()
  const isFinal = (error: unknown): boolean => {
    if (refusalOf(error) === 'UNKNOWN_TOPIC_OR_PARTITION') return nowMs() - startMs > NEW_TOPIC_MS
    return !isReachable || (!!refusalOf(error) && !Object(error).retriable)
  }
  return retry(attempt, { ms: LEADER_CHANGE_MS, pauseMs: 20, failure, signal, isFinal })
}
