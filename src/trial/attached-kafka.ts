import { checkGroupCoordinator, rehearseTopic } from '../kafka/admin.ts'
import type { Attached } from '../model/attach.ts'
import type { Endpoint } from '../model/endpoint.ts'
import { InputError } from '../model/errors.ts'
import type { Settings } from '../model/settings.ts'
import type { Inspection, TopicOptions } from '../model/sink.ts'
import { kafkaSink } from '../sinks/kafka/sink.ts'

/** Longer than any trial. It is finite, so that a topic which is never cleaned up empties itself. */
const RETENTION_MS = 8 * 86_400_000
const USUAL_MESSAGE_BYTES = 1_048_588

/** A user's cluster may default to a retention, a compaction or a size of batch that would lose a trial's records. */
export function topicOptionsFor(broker: Endpoint, settings: Settings, recordBytes = 0): TopicOptions {
  const replicationFactor = settings.replicationFactor ?? undefined
  if (!broker.attached) return { replicationFactor }
  // Compression can make a batch a little larger, and a record can be larger than the mean.
  const messageBytes = Math.max(USUAL_MESSAGE_BYTES, 1.04 * (settings.kafkaBufferBytes ?? 0), 2 * recordBytes)
  return {
    replicationFactor,
    settings: {
      'cleanup.policy': 'delete',
      'retention.ms': String(RETENTION_MS),
      'retention.bytes': '-1',
      'max.message.bytes': String(Math.ceil(messageBytes)),
    },
  }
}

/** Druid's Kafka client reads the password from its environment, and puts it between quotes as it is. */
export function requireQuotable({ passwordEnv = '' }: Attached): void {
  if (/["\\\r\n]/.test(process.env[passwordEnv] ?? ''))
    throw new InputError(
      `Druid cannot log in to Kafka while ${passwordEnv} holds a double quote, a backslash or a line break.`,
    )
}

/** Asks the cluster whether it would take, and let go of, each point's topics. It creates nothing. */
export async function inspectKafka(
  broker: Endpoint,
  name: string,
  points: readonly Settings[],
  signal: AbortSignal,
): Promise<Inspection> {
  const inspection = await kafkaSink.inspect(broker, signal)
  const { settings } = inspection
  if (settings['delete.topic.enable'] === 'false')
    throw new Error("delete.topic.enable is false, so a trial's topics could not be removed")
  const distinct = new Map(
    points.map((point) => topicOptionsFor(broker, point)).map((one) => [JSON.stringify(one), one]),
  )
  for (const options of distinct.values()) {
    const replicas = options.replicationFactor ?? Number(settings['default.replication.factor'])
    if (replicas > Number(settings.brokers))
      throw new Error(`a replicationFactor of ${replicas} needs as many brokers, and it has ${settings.brokers}`)
    const least = Number(settings['min.insync.replicas'])
    if (replicas < least) throw new Error(`its min.insync.replicas is ${least}. Set replicationFactor to that or more`)
    await rehearseTopic(broker, name, options).catch((error) => {
      throw new Error(`it would not create a topic such as ${name}: ${error.message}`)
    })
  }
  await checkGroupCoordinator(broker, name)
  return inspection
}
