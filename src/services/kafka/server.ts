import { join } from 'node:path'
import type { Endpoint } from '../../model/endpoint.ts'
import { InputError } from '../../model/errors.ts'
import { suggest } from '../../model/spelling.ts'
import { javaCommand, propertiesText } from '../jvm.ts'
import type { Server, ServerContext, ServerDefinition } from '../server.ts'

// Any 16 bytes in base64 will do.
const CLUSTER_ID = Buffer.from('kappabench-kafka').toString('base64url')
const MOST_CONTROLLERS = 3
// The broker describes these just as it does a setting that it has never heard of.
const SECRET_OR_PREFIXED = /^(listener\.name|ssl|sasl)\.|secret/

export const nodeIdOf = (node: number): number => node + 1

/** The first three nodes of a cluster are also its controllers, so it outlives any one of them. */
export const kafkaServer: Server = {
  name: 'kafka',
  version: '4.4.0',
  jars: { name: 'kafka', pom: 'src/services/kafka/pom.xml' },
  portCount: 2,
  startSeconds: 7,
  durability:
    "A write is acknowledged once it is in the operating system's page cache on each replica in sync. " +
    'One broker holds one replica.',

  define(context: ServerContext): ServerDefinition {
    const { host, bindHost, directory, native, node, clusterPorts } = context
    const [port = 0, controllerPort] = context.ports
    const voters = clusterPorts.slice(0, MOST_CONTROLLERS).map(([, voter], at) => `${nodeIdOf(at)}@${host}:${voter}`)
    const isController = node < voters.length
    const replicas = Math.min(3, clusterPorts.length)
    const others = clusterPorts.filter((_, at) => at !== node).map(([other = 0]) => ({ host, port: other }))
    const settings = {
      'process.roles': isController ? 'broker,controller' : 'broker',
      'node.id': nodeIdOf(node),
      'controller.quorum.voters': voters.join(),
      listeners: `PLAINTEXT://${bindHost}:${port}${isController ? `,CONTROLLER://${bindHost}:${controllerPort}` : ''}`,
      'advertised.listeners': `PLAINTEXT://${host}:${port}${isController ? `,CONTROLLER://${host}:${controllerPort}` : ''}`,
      'controller.listener.names': 'CONTROLLER',
      'log.dirs': join(directory, 'data'),
      'default.replication.factor': replicas,
      'offsets.topic.replication.factor': replicas,
      'offsets.topic.num.partitions': 1,
      'transaction.state.log.replication.factor': replicas,
      'transaction.state.log.min.isr': 1,
      'group.initial.rebalance.delay.ms': 0,
      // Each topic that a trial makes or removes would wait 25 ms for other changes. No record passes that way.
      'controller.quorum.append.linger.ms': 1,
      'log.cleaner.dedupe.buffer.size': 8 * 2 ** 20,
      // A late request must not bring back the topic of a finished trial.
      'auto.create.topics.enable': false,
      // A trial's records stay until it ends, and then leave the disk before the next clock starts.
      'log.retention.ms': -1,
      'log.segment.delete.delay.ms': 0,
      // Room for the largest kafkaBuffer and the largest record.
      'message.max.bytes': 96 * 2 ** 20,
      // A restarted broker is refused until its last life's session has run out.
      'broker.session.timeout.ms': 4000,
      'broker.heartbeat.interval.ms': 500,
      ...native,
    }
    const logging = ['-Dorg.slf4j.simpleLogger.defaultLogLevel=warn', '-Dorg.slf4j.simpleLogger.showDateTime=true']
    const formatter = javaCommand({ ...context, jit: 'quick', heapBytes: undefined })
    return {
      endpoint: { host, port, ...(others.length > 0 && { others }) },
      settings,
      files: { 'server.properties': propertiesText(settings) },
      prepare: [
        ...formatter,
        ...logging,
        'kafka.tools.StorageTool',
        'format',
        '-t',
        CLUSTER_ID,
        '-c',
        'server.properties',
      ],
      command: [...javaCommand(context), ...logging, 'kafka.Kafka', 'server.properties'],
    }
  },

  async checkReady(endpoint: Endpoint): Promise<void> {
    const { checkGroupCoordinator, describeCluster } = await import('../../kafka/admin.ts')
    const { others = [], ...itself } = endpoint
    const { brokers } = await describeCluster(itself)
    if (brokers <= others.length) throw new Error(`${brokers} of ${others.length + 1} brokers have joined`)
    await checkGroupCoordinator(endpoint)
  },

  // A sweep over a setting that Kafka ignores would report that it makes no difference.
  async checkNative(endpoint: Endpoint, names: readonly string[]): Promise<void> {
    const { describeCluster } = await import('../../kafka/admin.ts')
    const known = Object.keys((await describeCluster(endpoint)).settings)
    const unknown = names.find((name) => !known.includes(name) && !SECRET_OR_PREFIXED.test(name))
    if (unknown) throw new InputError(`Kafka has no setting "${unknown}". ${suggest(unknown, known)}`)
  },
}
