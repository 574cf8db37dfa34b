// One server of docker/compose.yaml, on fixed ports: stack-main.js NAME PORT...
import { once } from 'node:events'
import { rm, writeFile } from 'node:fs/promises'
import type { Running, Runtime, Service } from '../model/service.ts'
import type { StoreName } from '../model/sink.ts'
import { workRoot } from '../runtimes/cache.ts'
import { processRuntime } from '../runtimes/process-runtime.ts'
import { ServerPool } from './server-pool.ts'
import { storeServers } from './stores.ts'

const [name, ...ports] = process.argv.slice(2)
const runtime: Runtime = {
  ...processRuntime,
  bindHost: '0.0.0.0',
  takePorts: async (): Promise<number[]> => ports.map(Number),
  start: (service: Service, signal: AbortSignal): Promise<Running> =>
    processRuntime.start({ ...service, logFile: '/dev/stderr' }, signal),
}

// A server expects an empty folder.
await rm(workRoot(), { recursive: true, force: true })
const pool = new ServerPool({ runtime, workDirectory: workRoot(), logDirectory: workRoot(), report: console.log })
const jit = process.env.KAPPABENCH_JIT === 'quick' ? 'quick' : 'full'
const { running } = await pool.ensure(
  storeServers[name as StoreName],
  { jit, native: {} },
  new AbortController().signal,
)
await writeFile('/run/ready', '')
console.log(`${name} is ready`)
await once(running.died, 'abort')
throw running.died.reason
