import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { request } from 'node:http'
import { createServer } from 'node:https'
import { freePorts } from '../../src/runtimes/free-ports.ts'
import { druidServer } from '../../src/services/druid/server.ts'
import { hbaseServer } from '../../src/services/hbase/server.ts'
import { propertiesText } from '../../src/services/jvm.ts'
import { KEY_STORE_PASSWORD, PASSWORD, USER } from './secured-servers.ts'

/** Two region servers, on ports that only ZooKeeper and hbase:meta tell, under a node that is not the usual one. */
export async function startHbaseCluster(servers) {
  const znode = '/shared/hbase'
  const native = {
    'zookeeper.znode.parent': znode,
    'hbase.regionservers': 2,
    'hbase.regionserver.port': 0,
    'hbase.master.wait.on.regionservers.mintostart': 2,
    'hbase.master.wait.on.regionservers.maxtostart': 2,
  }
  const started = await servers.start({ ...hbaseServer, name: 'hbase-cluster' }, { native })
  const { host, port } = started.endpoint
  return { ...started, endpoint: { host, port, attached: true, znode } }
}

/** Druid's own router, in a JVM of its own, with the management proxy on. */
function routerOf(druid) {
  return {
    ...druidServer,
    name: 'druid-router',
    define(context) {
      const definition = druidServer.define(context)
      const settings = {
        ...definition.settings,
        'druid.zk.service.host': druid.record.settings['druid.zk.service.host'],
        'druid.plaintextPort': definition.endpoint.port,
        'druid.router.managementProxy.enabled': true,
      }
      const java = definition.command.slice(0, definition.command.indexOf('DruidInOneJvm'))
      return {
        ...definition,
        files: { ...definition.files, 'router.properties': propertiesText(settings) },
        command: [
          ...java,
          '-Ddruid.properties.file=router.properties',
          'org.apache.druid.cli.Main',
          'server',
          'router',
        ],
      }
    },
    async checkReady({ host, port }) {
      for (const path of ['indexer/v1/supervisor', 'v2/datasources']) {
        const response = await fetch(`http://${host}:${port}/druid/${path}`)
        if (!response.ok) throw new Error(await response.text())
      }
    },
  }
}

/**
 * A real Druid behind its real router. TLS and the password are NOT Druid's: the jar of its basic-security extension
 * could not be resolved, so a small proxy before the router stands in for it.
 */
export async function startRoutedDruid(servers, { ca, keyStore }) {
  const druid = await servers.start({ ...druidServer, name: 'routed-druid' })
  const { host, port: routerPort } = (await servers.start(routerOf(druid))).endpoint
  const expected = `Basic ${Buffer.from(`${USER}:${PASSWORD}`).toString('base64')}`
  const proxy = createServer({ pfx: readFileSync(keyStore), passphrase: KEY_STORE_PASSWORD }, (asked, answer) => {
    const { method, url: path, headers } = asked
    if (headers.authorization !== expected) return void answer.writeHead(401).end()
    const passed = request({ host, port: routerPort, method, path, headers }, (response) =>
      response.pipe(answer.writeHead(response.statusCode, response.headers)),
    )
    asked.pipe(passed.on('error', () => answer.destroy()))
  })
  const [port] = await freePorts(1)
  await once(proxy.listen(port, host).unref(), 'listening')
  return { ...druid, open: druid.endpoint, endpoint: { host, port, attached: true, tls: { ca } } }
}
