import { propertiesText } from '../../services/jvm.ts'
import type { Server, ServerContext, ServerDefinition } from '../../services/server.ts'
import { engineJars } from '../jvm/engine-jars.ts'
import { consumerDefaults, defineEngineHost } from '../jvm/host.ts'
import type { Processor } from '../processor.ts'

const jobDefaults = {
  ...consumerDefaults,
  // While it polls, the spout takes no acks and cannot commit. The default of 200 ms would stretch the commit period.
  pollTimeoutMs: 2,
  'topology.workers': 1,
  'topology.acker.executors': 1,
  'topology.enable.message.timeouts': true,
  'topology.message.timeout.secs': 30,
  'topology.producer.batch.size': 1,
  // It steers only shuffle groupings, and this topology has none.
  'topology.disable.loadaware.messaging': true,
  // By default, an executor with nothing to do parks for a nanosecond a thousand times before it sleeps.
  'topology.bolt.wait.progressive.level2.count': 0,
  'topology.backpressure.wait.progressive.level2.count': 0,
}

const logging = {
  'appender.log.type': 'Console',
  'appender.log.name': 'log',
  'appender.log.target': 'SYSTEM_ERR',
  'appender.log.layout.type': 'PatternLayout',
  'appender.log.layout.pattern': '%d %p %c{1} %m%n',
  'rootLogger.level': 'warn',
  'rootLogger.appenderRef.log.ref': 'log',
}

function defineHost(context: ServerContext, command: readonly string[]): ServerDefinition {
  return defineEngineHost(context, {
    command: ['-Dlog4j2.configurationFile=log4j2.properties', ...command],
    files: { 'log4j2.properties': propertiesText(logging) },
    jobDefaults,
  })
}

export const stormProcessor: Processor = {
  host: {
    name: 'storm',
    version: '2.8.3',
    // A topology also runs on the user's own cluster, whose Java may be the oldest that Storm takes.
    jars: { ...engineJars('storm'), release: 17 },
    portCount: 1,
    startSeconds: 6,
    trialsPerStart: 250,
    durability: null,
    define: (context: ServerContext): ServerDefinition =>
      defineHost(context, [
        // ZooKeeper holds only the state of a cluster that ends with this process.
        '-Dzookeeper.forceSync=no',
        // The default client sleeps for 100 ms as it closes, and a topology's start closes a dozen.
        // The name has no package because HBase's copy of ZooKeeper reads this property too.
        '-Dzookeeper.clientCnxnSocket=ClientCnxnSocketNetty',
        'kappabench.StormHost',
        context.host,
        String(context.ports[0]),
      ]),
  },
  jobSeconds: 1,
  samplesPerSecond: 160_000,
  waitsForCommit: false,
  warmUpFactor: 8,
  topicsOf: (group: string, attached = false): string[] => (attached ? [`${group}_control`] : []),
}

/** The host for jobs on the user's own Storm. No record passes through it, so its usage is not the engine's. */
export const stormSubmitter: Server = {
  name: 'storm',
  version: stormProcessor.host.version,
  jars: stormProcessor.host.jars,
  portCount: 0,
  defaultHeapBytes: 256e6,
  startSeconds: 1,
  durability: null,
  define: (context: ServerContext): ServerDefinition => defineHost(context, ['kappabench.SubmitterHost']),
}
