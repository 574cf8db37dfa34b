import { join } from 'node:path'
import type { Endpoint } from '../../model/endpoint.ts'
import { javaCommand, moduleFlags, propertiesText } from '../jvm.ts'
import type { Server, ServerContext, ServerDefinition } from '../server.ts'

const MODULE_FLAGS = [
  ...moduleFlags('exports', 'java.base', ['jdk.internal.misc', 'jdk.internal.ref']),
  ...moduleFlags('opens', 'java.base', ['java.nio', 'sun.nio.ch', 'jdk.internal.ref', 'java.io', 'java.lang']),
  ...moduleFlags('opens', 'jdk.management', ['com.sun.management.internal']),
]

// Druid carries Amazon's and Google's clients, which would ask a cloud's metadata service who and where they are.
const NO_CLOUD = {
  env: { AWS_EC2_METADATA_DISABLED: 'true', NO_GCE_CHECK: 'true' },
  flags: ['-Daws.disableEc2Metadata=true', '-Daws.region=us-east-1'],
}

const LOG4J = propertiesText({
  'appender.out.type': 'Console',
  'appender.out.name': 'out',
  'appender.out.layout.type': 'PatternLayout',
  // Ending a task logs several exceptions, and each trial does it. Their messages stay, and their frames go.
  'appender.out.layout.pattern': '%d %p %c{1} %m%n%xEx{filters(org,com,java,jdk)}',
  'rootLogger.level': 'warn',
  'rootLogger.appenderRef.out.ref': 'out',
})

async function get(host: string, port: number | undefined, path: string, signal: AbortSignal): Promise<string> {
  const response = await fetch(`http://${host}:${port}${path}`, { signal })
  const body = await response.text()
  if (!response.ok) throw new Error(`${path} answered ${response.status}`)
  return body
}

/** ZooKeeper, a coordinator that is also the overlord, a broker and an indexer. The endpoint's port is the broker's. */
export const druidServer: Server = {
  name: 'druid',
  version: '39.0.0',
  jars: { name: 'druid', pom: 'src/services/druid/pom.xml', sources: ['src/services/druid/DruidInOneJvm.java'] },
  portCount: 5,
  // Three roles and ZooKeeper share it.
  defaultHeapBytes: 1.5e9,
  startSeconds: 10,
  trialsPerStart: 500,
  durability:
    "A write is acknowledged by Kafka, once it is in the operating system's page cache. Druid publishes no segment " +
    'during a trial, so after a crash it would read the whole topic again.',

  define(context: ServerContext): ServerDefinition {
    const { host, bindHost, directory, native } = context
    const [port = 0, overlord = 0, indexer = 0, zooKeeper = 0, derby = 0] = context.ports
    const settings = {
      'druid.host': host,
      'druid.bindOnHost': bindHost === host,
      'druid.zk.service.host': `${host}:${zooKeeper}`,
      // The Kafka indexing service is on the class path.
      'druid.extensions.loadList': '[]',
      'druid.metadata.storage.type': 'derby',
      'druid.metadata.storage.connector.host': host,
      'druid.metadata.storage.connector.port': derby,
      'druid.metadata.storage.connector.connectURI': `jdbc:derby://${host}:${derby}/memory:druid;create=true`,
      'druid.storage.type': 'local',
      'druid.storage.storageDirectory': join(directory, 'segments'),
      'druid.indexer.logs.type': 'noop',
      'druid.indexer.task.baseTaskDir': join(directory, 'tasks'),
      'druid.indexer.storage.type': 'metadata',
      'druid.indexer.queue.startDelay': 'PT0S',
      'druid.coordinator.asOverlord.enabled': true,
      'druid.coordinator.asOverlord.overlordService': 'druid/overlord',
      'druid.worker.capacity': 2,
      'druid.processing.buffer.sizeBytes': '25MiB',
      'druid.processing.numThreads': 1,
      'druid.processing.numMergeBuffers': 2,
      'druid.server.http.numThreads': 12,
      // Answers are small and never leave the machine.
      'druid.broker.http.compressionCodec': 'identity',
      'druid.lookup.enableLookupSyncOnStartup': false,
      'druid.sql.planner.metadataRefreshPeriod': 'PT1S',
      ...native,
    }
    const zooKeeperSettings = {
      dataDir: join(directory, 'zookeeper'),
      clientPortAddress: host,
      clientPort: zooKeeper,
      'admin.enableServer': false,
      forceSync: 'no',
    }
    return {
      endpoint: { host, port, ports: { overlord, indexer } },
      settings,
      files: {
        'druid.properties': propertiesText(settings),
        'zoo.cfg': propertiesText(zooKeeperSettings),
        'log4j2.properties': LOG4J,
      },
      env: NO_CLOUD.env,
      command: [
        ...javaCommand(context),
        ...NO_CLOUD.flags,
        ...MODULE_FLAGS,
        '-XX:MaxDirectMemorySize=512m',
        '-Duser.timezone=UTC',
        '-Dlog4j.configurationFile=log4j2.properties',
        '-Djava.util.logging.manager=org.apache.logging.log4j.jul.LogManager',
        'DruidInOneJvm',
        ...[overlord, port, indexer].map(String),
      ],
    }
  },

  async checkReady({ host, port, ports }: Endpoint, signal: AbortSignal): Promise<void> {
    const workers = JSON.parse(await get(host, ports?.overlord, '/druid/indexer/v1/workers', signal))
    if (workers.length === 0) throw new Error('the overlord knows no indexer')
    await get(host, port, '/druid/broker/v1/readiness', signal)
  },
}
