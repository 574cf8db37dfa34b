import type { Endpoint } from '../dist/model/endpoint.js'
import { createWorkDirectory } from '../dist/runtimes/cache.js'
import { processRuntime as runtime } from '../dist/runtimes/process-runtime.js'
import { kafkaServer } from '../dist/services/kafka/server.js'
import { ServerPool } from '../dist/services/server-pool.js'

export interface BenchKafka extends AsyncDisposable {
  directory: string
  pool: ServerPool
  broker: Endpoint
  /** Of Kafka's own tools, which are the peers. */
  classPath: string
}

/** One broker for both sides of a comparison, and a folder that goes with it. */
export async function openKafka(): Promise<BenchKafka> {
  const { signal } = new AbortController()
  const report = (): void => {}
  const { classPath } = await runtime.resolveJars({ name: 'kafka-tools', pom: 'bench/peer/pom.xml' }, signal, report)
  const resources = new AsyncDisposableStack()
  const { path: directory } = resources.use(await createWorkDirectory())
  const pool = resources.use(new ServerPool({ runtime, workDirectory: directory, logDirectory: directory, report }))
  const { endpoint: broker } = await pool.ensure(kafkaServer, { jit: 'full', native: {} }, signal)
  return { directory, pool, broker, classPath, [Symbol.asyncDispose]: () => resources[Symbol.asyncDispose]() }
}
