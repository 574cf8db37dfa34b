import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { stringify } from 'yaml'
import type { Endpoint } from '../../model/endpoint.ts'
import { firstAnswer } from '../first-answer.ts'
import { javaCommand, moduleFlags } from '../jvm.ts'
import type { Server, ServerContext, ServerDefinition } from '../server.ts'

const words = (text: string): string[] => text.trim().split(/\s+/)

const MODULE_FLAGS = [
  ...moduleFlags(
    'exports',
    'java.base',
    words('jdk.internal.misc jdk.internal.ref sun.nio.ch java.lang.ref jdk.internal.util'),
  ),
  ...moduleFlags('exports', 'java.management.rmi', ['com.sun.jmx.remote.internal.rmi']),
  ...moduleFlags('exports', 'java.rmi', ['sun.rmi.registry', 'sun.rmi.server']),
  ...moduleFlags('exports', 'java.sql', ['java.sql']),
  ...moduleFlags('exports', 'jdk.unsupported', ['sun.misc']),
  ...moduleFlags('opens', 'jdk.management', ['com.sun.management.internal']),
  ...moduleFlags(
    'opens',
    'java.base',
    words(`java.lang java.lang.module java.lang.reflect java.io java.nio java.net java.math java.util
      java.util.concurrent java.util.concurrent.atomic sun.nio.ch jdk.internal.loader jdk.internal.ref
      jdk.internal.reflect jdk.internal.math jdk.internal.module`),
  ),
]

const LOGBACK = `<configuration>
  <appender name="out" class="ch.qos.logback.core.ConsoleAppender">
    <encoder><pattern>%date %level %logger{0} %msg%n</pattern></encoder>
  </appender>
  <root level="WARN"><appender-ref ref="out"/></root>
</configuration>
`

// An OPTIONS request in version 4 of Cassandra's protocol, which needs no login.
const OPTIONS = Buffer.from([4, 0, 0, 0, 5, 0, 0, 0, 0])

export const cassandraServer: Server = {
  name: 'cassandra',
  version: '5.0.9',
  jars: {
    name: 'cassandra',
    pom: 'src/services/cassandra/pom.xml',
    sources: ['src/services/cassandra/ThreadAwareSecurityManager.java'],
  },
  portCount: 2,
  startSeconds: 12,
  durability: 'One replica. A write is acknowledged once it is in the commit log, which is synced every 10 s.',

  define(context: ServerContext): ServerDefinition {
    const { host, bindHost, directory, jars, native } = context
    const [port = 0, storagePort = 0] = context.ports
    const settings = {
      cluster_name: 'kappabench',
      num_tokens: 1,
      initial_token: '0',
      partitioner: 'org.apache.cassandra.dht.Murmur3Partitioner',
      endpoint_snitch: 'SimpleSnitch',
      commitlog_sync: 'periodic',
      commitlog_sync_period: '10000ms',
      listen_address: host,
      rpc_address: bindHost,
      broadcast_rpc_address: host,
      storage_port: storagePort,
      start_native_transport: true,
      native_transport_port: port,
      // A dropped table must free its disk.
      auto_snapshot: false,
      ...native,
    }
    const seeds = {
      class_name: 'org.apache.cassandra.locator.SimpleSeedProvider',
      parameters: [{ seeds: `${host}:${storagePort}` }],
    }
    return {
      endpoint: { host, port },
      settings,
      files: { 'cassandra.yaml': stringify({ ...settings, seed_provider: [seeds] }), 'logback.xml': LOGBACK },
      command: [
        ...javaCommand(context),
        ...MODULE_FLAGS,
        `-javaagent:${join(jars.lib, 'jamm-0.4.0.jar')}`,
        `-Dcassandra.config=${pathToFileURL(join(directory, 'cassandra.yaml'))}`,
        `-Dcassandra.storagedir=${join(directory, 'data')}`,
        '-Dlogback.configurationFile=logback.xml',
        '-Dcassandra-foreground=yes',
        '-Djdk.attach.allowAttachSelf=true',
        '-Dio.netty.tryReflectionSetAccessible=true',
        // One node has no peers to wait for.
        '-Dcassandra.skip_wait_for_gossip_to_settle=0',
        '-Dcassandra.superuser_setup_delay_ms=0',
        '-Dcassandra.ring_delay_ms=0',
        'org.apache.cassandra.service.CassandraDaemon',
      ],
    }
  },

  // Cassandra opens this port last.
  async checkReady({ host, port }: Endpoint, signal: AbortSignal): Promise<void> {
    await firstAnswer(host, port, OPTIONS, signal)
  },
}
