import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { connect } from 'node:net'
import { dirname, join } from 'node:path'
import { stormSubmitter } from '../../src/processors/storm/processor.ts'
import { freePorts } from '../../src/runtimes/free-ports.ts'
import { jdkTool } from '../../src/runtimes/java-tools.ts'
import { processRuntime } from '../../src/runtimes/process-runtime.ts'
import { javaCommand } from '../../src/services/jvm.ts'
import { never } from './test-servers.ts'

const host = '127.0.0.1'
// storm-client and what it depends on. A worker of a real cluster has no more, so a topology must bring the rest.
const workerJars =
  /^(storm-client|storm-shaded|slf4j|log4j|bc|jakarta\.(activation|xml)|javax|kryo|reflectasm|minlog|objenesis|metrics)/
const logging = (appender) =>
  `<Configuration><Appenders>${appender}</Appenders><Loggers><Root level="info"><AppenderRef ref="log"/></Root></Loggers></Configuration>`

/** Lays out what Storm's scripts would find in its home, and gives the flags that keep a JVM on loopback. */
function makeHome(home, lib, logDirectory) {
  for (const folder of ['lib-worker', 'log4j2', 'conf']) mkdirSync(join(home, folder), { recursive: true })
  for (const jar of readdirSync(lib).filter((name) => workerJars.test(name)))
    symlinkSync(join(lib, jar), join(home, 'lib-worker', jar))
  writeFileSync(join(home, 'log4j2/daemon.xml'), logging('<Console name="log"/>'))
  const workerLog = join(logDirectory, 'storm-workers.log')
  writeFileSync(join(home, 'log4j2/worker.xml'), logging(`<File name="log" fileName="${workerLog}"/>`))
  writeFileSync(join(home, 'manifest'), 'Premain-Class: LoopbackOnly\n')
  execFileSync(jdkTool('javac'), ['-d', home, join(import.meta.dirname, 'LoopbackOnly.java')])
  execFileSync(join(dirname(jdkTool('javac')), 'jar'), ['cfm', 'agent.jar', 'manifest', 'LoopbackOnly.class'], {
    cwd: home,
  })
  return ['--add-opens=java.base/java.net=ALL-UNNAMED', `-javaagent:${join(home, 'agent.jar')}`]
}

async function checkReady({ port }) {
  const socket = connect(port, host)
  await once(socket, 'connect').finally(() => socket.destroy())
}

/** ZooKeeper, Nimbus and a supervisor, each a process of its own. `servers` comes from `openTestServers`. */
export async function startStormCluster(servers, slots = 3) {
  const home = join(servers.directory, 'storm-home')
  const jars = { name: 'storm', pom: stormSubmitter.jars.pom }
  const { lib } = await processRuntime.resolveJars(jars, never, () => {})
  const loopback = makeHome(home, lib, servers.logDirectory)
  const [zooKeeper, nimbus, supervisor, ...workers] = await freePorts(3 + slots)
  const quick = ['-Xmx256m', '-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC', '-XX:-UsePerfData']
  const conf = {
    'storm.zookeeper.servers': [host],
    'storm.zookeeper.port': zooKeeper,
    'storm.local.hostname': host,
    'storm.local.dir': join(home, 'local'),
    'storm.metricstore.class': 'org.apache.storm.metricstore.NoOpMetricStore',
    'storm.daemon.metrics.reporter.plugins': [],
    'nimbus.seeds': [host],
    'nimbus.thrift.port': nimbus,
    'nimbus.monitor.freq.secs': 1,
    'supervisor.thrift.port': supervisor,
    'supervisor.slots.ports': workers,
    'supervisor.monitor.frequency.secs': 1,
    'supervisor.worker.shutdown.sleep.secs': 1,
    'worker.childopts': [...quick, '-Djava.net.preferIPv4Stack=true', ...loopback].join(' '),
    'topology.worker.logwriter.childopts': quick.join(' '),
  }
  writeFileSync(join(home, 'conf/storm.yaml'), JSON.stringify(conf))
  const start = (name, port, ...main) =>
    servers.start({
      name,
      version: null,
      jars,
      portCount: 0,
      durability: null,
      checkReady,
      define: (context) => ({
        endpoint: { host, port },
        settings: {},
        command: [
          ...javaCommand({ ...context, jars: { classPath: `${context.jars.classPath}:${join(home, 'conf')}` } }),
          ...loopback,
          `-Dstorm.home=${home}`,
          `-Dstorm.log.dir=${join(home, 'logs')}`,
          `-Dlog4j.configurationFile=${join(home, 'log4j2/daemon.xml')}`,
          '-Dzookeeper.admin.enableServer=false',
          ...main,
        ],
      }),
    })
  const zooKeeperMain = 'org.apache.storm.shade.org.apache.zookeeper.server.ZooKeeperServerMain'
  await start('zookeeper', zooKeeper, zooKeeperMain, String(zooKeeper), 'data')
  await start('nimbus', nimbus, 'org.apache.storm.daemon.nimbus.Nimbus')
  await start('supervisor', supervisor, 'org.apache.storm.daemon.supervisor.Supervisor')
  return { home, endpoint: { host, port: nimbus, attached: true } }
}
