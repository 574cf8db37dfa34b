import type { Usage } from '../model/service.ts'
import type { Role, Trial } from '../model/trial.ts'
import type { StartedServer } from '../services/server-pool.ts'
import type { Stage } from './rig.ts'

export type Usages = Pick<Trial, 'cpuSeconds' | 'peakMemoryBytes'>

export function noUsage(): Usages {
  const roles = { source: null, broker: null, processor: null, sink: null, observer: null }
  return { cpuSeconds: { ...roles }, peakMemoryBytes: { ...roles, harness: null } }
}

interface Metered {
  role: Role
  server: StartedServer
  read: () => Promise<Usage>
  /** Added to a reading, it gives the CPU time since the start. */
  offsetSeconds: number
}

/** Each role's CPU time since `start`, and its greatest memory at any `sample`. */
export class UsageMeter {
  readonly usages = noUsage()

  private constructor(private readonly metered: Metered[]) {}

  static async open({ source, brokers, nimbus, host, stores, observer }: Stage): Promise<UsageMeter> {
    // The kafka sink has no process of its own, so its work counts as the broker's.
    const own = stores.filter(({ kind }) => kind !== 'kafka')
    const members: Record<Role, StartedServer[]> = {
      source: [source],
      broker: brokers,
      processor: nimbus ? [] : [host],
      // Part of a sum would read as the whole.
      sink: own.some(({ endpoint }) => endpoint.attached) ? [] : own.flatMap(({ servers }) => servers),
      observer: [observer],
    }
    const metered = Object.entries(members).flatMap(([role, servers]) =>
      servers.map(async (server) => ({
        role: role as Role,
        server,
        read: await server.running.meter(),
        offsetSeconds: 0,
      })),
    )
    return new UsageMeter(await Promise.all(metered))
  }

  /** Counts CPU time from now. */
  async start(): Promise<void> {
    await Promise.all(
      this.metered.map(async (each) => {
        each.offsetSeconds = -(await each.read()).cpuSeconds
      }),
    )
  }

  async sample(): Promise<void> {
    const { cpuSeconds, peakMemoryBytes } = this.usages
    peakMemoryBytes.harness = Math.max(peakMemoryBytes.harness ?? 0, process.memoryUsage.rss())
    const readings = await Promise.all(this.metered.map(async (each) => ({ ...each, ...(await each.read()) })))
    for (const [role, members] of Map.groupBy(readings, (reading) => reading.role)) {
      const seconds = members.reduce((sum, each) => sum + each.cpuSeconds + each.offsetSeconds, 0)
      const bytes = members.reduce((sum, { memoryBytes }) => sum + memoryBytes, 0)
      cpuSeconds[role] = Math.max(cpuSeconds[role] ?? 0, Math.round(seconds * 100) / 100)
      peakMemoryBytes[role] = Math.max(peakMemoryBytes[role] ?? 0, bytes)
    }
  }

  /** Goes on counting a server that `restart` replaces. Its new start counts too. */
  async across<T>({ running }: StartedServer, restart: () => Promise<T>): Promise<T> {
    const each = this.metered.find(({ server }) => server.running === running) as Metered
    const last = await each.read()
    each.read = async () => last
    const result = await restart()
    Object.assign(each, { read: await running.meter(), offsetSeconds: each.offsetSeconds + last.cpuSeconds })
    return result
  }
}
