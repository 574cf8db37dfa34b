import { delimiter, join } from 'node:path'
import type { Endpoint } from '../../model/endpoint.ts'
import type { NativeValue } from '../../model/settings.ts'
import { firstAnswer } from '../first-answer.ts'
import { javaCommand, moduleFlags, propertiesText } from '../jvm.ts'
import type { Server, ServerContext, ServerDefinition } from '../server.ts'

const MODULE_FLAGS = [
  ...moduleFlags('opens', 'java.base', ['java.io', 'java.nio', 'sun.nio.ch', 'jdk.internal.ref']),
  ...moduleFlags('opens', 'java.base', ['java.lang', 'java.lang.reflect', 'java.util', 'java.util.concurrent']),
  ...moduleFlags('exports', 'java.base', ['jdk.internal.misc', 'sun.net.dns', 'sun.net.util']),
  ...moduleFlags('exports', 'java.security.jgss', ['sun.security.krb5']),
]

const LOG4J = propertiesText({
  'log4j.rootLogger': 'WARN,out',
  'log4j.appender.out': 'org.apache.log4j.ConsoleAppender',
  'log4j.appender.out.layout': 'org.apache.log4j.PatternLayout',
  'log4j.appender.out.layout.ConversionPattern': '%d %p %c{1} %m%n',
})

// The preamble, the connection's header and one call, in HBase's wire format. The master opens its port and says that
// it is running well before it can create a table, but it refuses this call until then.
const LIST_TABLES = Buffer.from(
  [
    'HBas\x00P',
    '\x00\x00\x00\x1d\x0a\x0c\x0a\x0akappabench\x12\x0dMasterService',
    '\x00\x00\x00\x1b\x19\x08\x01\x1a\x13GetTableDescriptors\x20\x01\x00',
  ].join(''),
  'latin1',
)

function siteXml(settings: Readonly<Record<string, NativeValue>>): string {
  const escaped = (text: NativeValue): string => String(text).replace(/[<>&]/g, (mark) => `&#${mark.charCodeAt(0)};`)
  const properties = Object.entries(settings).map(
    ([name, value]) => `  <property><name>${escaped(name)}</name><value>${escaped(value)}</value></property>\n`,
  )
  return `<configuration>\n${properties.join('')}</configuration>\n`
}

/** Standalone: ZooKeeper, the master and one region server in one JVM, on the local file system. */
export const hbaseServer: Server = {
  name: 'hbase',
  version: '2.6.4',
  jars: { name: 'hbase', pom: 'src/services/hbase/pom.xml', sources: ['src/services/hbase/ForklessFileSystem.java'] },
  portCount: 3,
  startSeconds: 10,
  trialsPerStart: 500,
  durability:
    "One replica. A write is acknowledged once it is in the write-ahead log, in the operating system's page cache.",

  define(context: ServerContext): ServerDefinition {
    const { host, bindHost, directory, jars, native } = context
    const [port = 0, master = 0, regionServer = 0] = context.ports
    const settings = {
      'hbase.cluster.distributed': false,
      'hbase.tmp.dir': join(directory, 'data'),
      // The local file system does not claim to flush, and HBase would refuse it.
      'hbase.unsafe.stream.capability.enforce': false,
      'hbase.wal.provider': 'filesystem',
      'fs.file.impl': 'ForklessFileSystem',
      'hbase.zookeeper.quorum': host,
      'hbase.zookeeper.property.clientPort': port,
      'hbase.zookeeper.property.clientPortAddress': bindHost,
      'hbase.master.hostname': host,
      'hbase.master.ipc.address': bindHost,
      'hbase.master.port': master,
      'hbase.master.info.port': -1,
      'hbase.unsafe.regionserver.hostname': host,
      'hbase.regionserver.ipc.address': bindHost,
      'hbase.regionserver.port': regionServer,
      'hbase.regionserver.info.port': -1,
      // On a busy machine a shorter session expires, and HBase then stops itself.
      'zookeeper.session.timeout.localHBaseCluster': 60_000,
      // These shorten the start, and the creating and dropping of tables. None is on the path of a row.
      'hbase.master.wait.on.regionservers.mintostart': 1,
      'hbase.master.wait.on.regionservers.maxtostart': 1,
      'hbase.regionserver.msginterval': 200,
      'hbase.assignment.dispatch.wait.msec': 10,
      'hbase.procedure.remote.dispatcher.delay.msec': 10,
      // A dropped table's files and logs would otherwise keep their disk for up to twenty minutes.
      'hbase.master.cleaner.interval': 10_000,
      'hbase.master.hfilecleaner.ttl': 0,
      'hbase.master.logcleaner.ttl': 0,
      ...native,
    }
    const classPath = [join(directory, 'conf'), jars.classPath].join(delimiter)
    return {
      endpoint: { host, port, ports: { master, regionServer } },
      settings,
      files: { 'conf/hbase-site.xml': siteXml(settings), 'conf/log4j.properties': LOG4J },
      command: [
        ...javaCommand({ ...context, jars: { ...jars, classPath } }),
        ...MODULE_FLAGS,
        '-Dorg.apache.hbase.thirdparty.io.netty.tryReflectionSetAccessible=true',
        'org.apache.hadoop.hbase.master.HMaster',
        'start',
      ],
    }
  },

  async checkReady({ host, ports }: Endpoint, signal: AbortSignal): Promise<void> {
    const answer = await firstAnswer(host, ports?.master ?? 0, LIST_TABLES, signal)
    const refusal = /\w+Exception/.exec(String(answer))
    if (refusal) throw new Error(`the master answered with ${refusal[0]}`)
  },
}
