import { propertiesText } from '../../services/jvm.ts'
import type { ServerContext, ServerDefinition } from '../../services/server.ts'
import { engineJars } from '../jvm/engine-jars.ts'
import { consumerDefaults, defineEngineHost } from '../jvm/host.ts'
import type { Processor } from '../processor.ts'

const consumer = { ...consumerDefaults, 'max.poll.records': 500 }

const jobDefaults = {
  ...Object.fromEntries(Object.entries(consumer).map(([name, value]) => [`systems.kafka.consumer.${name}`, value])),
  // A message stays in flight until its row is stored, so commits cannot wait for none, and open windows need room.
  'task.async.commit': true,
  'task.max.concurrency': 2 ** 31 - 1,
  // Nothing wakes an idle run loop when records arrive. The default would add up to 10 ms to their latency.
  'task.max.idle.ms': 1,
  // The timers read the clock several times for each message.
  'metrics.timer.enabled': false,
  'task.checkpoint.write.versions': '1',
  // A stop takes this long only if the broker has gone.
  'task.shutdown.ms': 5000,
  'job.jmx.enabled': false,
}

// Each job would log some eighty harmless warnings, which would push a failure's cause out of the log's end.
const talkativeLoggers = [
  'org.apache.kafka.clients.admin.AdminClientConfig',
  'org.apache.kafka.common.utils.AppInfoParser',
  'org.apache.samza',
]

const logging = {
  ...Object.fromEntries(talkativeLoggers.map((name) => [`log4j.logger.${name}`, 'ERROR'])),
  'log4j.rootLogger': 'WARN,log',
  'log4j.appender.log': 'org.apache.log4j.ConsoleAppender',
  'log4j.appender.log.target': 'System.err',
  'log4j.appender.log.layout': 'org.apache.log4j.PatternLayout',
  'log4j.appender.log.layout.ConversionPattern': '%d %p %c{1} %m%n',
}

export const samzaProcessor: Processor = {
  host: {
    name: 'samza',
    version: '1.8.0',
    jars: engineJars('samza'),
    portCount: 0,
    startSeconds: 3,
    trialsPerStart: 250,
    durability: null,
    define: (context: ServerContext): ServerDefinition =>
      defineEngineHost(context, {
        command: ['-Dlog4j.configuration=file:log4j.properties', 'kappabench.SamzaHost'],
        files: { 'log4j.properties': propertiesText(logging) },
        jobDefaults,
      }),
  },
  jobSeconds: 0.3,
  samplesPerSecond: 290_000,
  waitsForCommit: true,
  warmUpFactor: 4,
  topicsOf: (group: string): string[] => [`${group}_checkpoints`],
}
