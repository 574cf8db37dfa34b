import { ProcessDied } from '../../model/errors.ts'
import type { DockerEngine, JarSet, ResolvedJars, Running, Runtime, Service } from '../../model/service.ts'
import { within } from '../../model/time.ts'
import { resolveJars } from '../jars.ts'
import type { RunOptions } from '../run-to-end.ts'
import type { Opening, RuntimeNeeds } from '../runtime-needs.ts'
import { preparing, writeServiceFiles } from '../service-files.ts'
import type { Anchor } from './anchor.ts'
import type { ContainerSpec } from './configured-container.ts'
import { mavenHome } from './maven-home.ts'
import { mount } from './mounts.ts'
import { deathOf, follow, RunningContainer } from './running-container.ts'

// Docker refuses 6 MiB, and its own start-up can be killed a little above that.
const LEAST_MEMORY_BYTES = 16e6

export interface DockerSetup {
  anchor: Anchor
  needs: RuntimeNeeds
  /** Those that the anchor publishes. */
  ports: readonly number[]
  versions: Record<string, string>
  engine: DockerEngine
  close(): Promise<void>
}

/** Runs each service in a container of its own. */
export class DockerRuntime implements Runtime {
  readonly name = 'docker'
  // A published port leads to the container's own interface, and not to its loopback.
  readonly bindHost = '0.0.0.0'
  readonly versions: Record<string, string>
  readonly engine: DockerEngine
  private readonly free: number[]

  constructor(private readonly setup: DockerSetup) {
    this.versions = setup.versions
    this.engine = setup.engine
    this.free = [...setup.ports]
  }

  /** The rest is for code, threads, buffers and the page cache. */
  heapWithin(memoryBytes: number): number {
    return memoryBytes / 2
  }

  async takePorts(count: number): Promise<number[]> {
    if (count > this.free.length) throw new Error(`This run published only ${this.setup.ports.length} ports.`)
    return this.free.splice(0, count)
  }

  releasePorts(ports: readonly number[]): void {
    this.free.push(...ports)
  }

  resolveJars(set: JarSet, signal: AbortSignal, report: Opening['report']): Promise<ResolvedJars> {
    return resolveJars(set, signal, report, async (tool, args, options) => {
      const home = tool === 'mvn' ? await mavenHome() : { args: [], mounts: [], variables: [] }
      const mounts = [...home.mounts, ...(options.cwd ? [mount(options.cwd, 'write')] : [])]
      const command = [tool, ...home.args, ...args]
      // The host's network, since a mirror or a proxy may be on its loopback.
      const spec = { name: tool, command, cwd: options.cwd, env: inherited(home.variables), mounts, network: 'host' }
      await this.runToEnd(spec, options)
    })
  }

  async start(service: Service, signal: AbortSignal): Promise<Running> {
    const { anchor, needs } = this.setup
    const { name, command, directory, prepare, limits } = service
    if (limits?.memoryBytes && limits.memoryBytes < LEAST_MEMORY_BYTES) {
      throw new ProcessDied(`${name} ran out of memory: no container starts in under 16 MB.`, null, true)
    }
    await writeServiceFiles(service)
    const env = { ...inherited(needs.variables ?? []), ...service.env }
    const mounts = [...(needs.paths ?? []), directory].map((path) => mount(path, 'write'))
    const spec = { name, command, cwd: directory, env, mounts }
    if (prepare) await this.runToEnd({ ...spec, command: prepare }, preparing(service, signal))
    const running = new RunningContainer(
      service,
      () => anchor.start({ ...spec, limits }),
      ({ id }) => anchor.channel.call('usage', id, undefined),
      ({ id }) => anchor.channel.call('compilerSeconds', id, undefined),
    )
    await running.restart()
    return running
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.setup.close()
  }

  private async runToEnd(spec: ContainerSpec, { name, timeoutMs, signal, onOutput }: RunOptions): Promise<void> {
    const { stdout, stderr, ended, remove } = await this.setup.anchor.start(spec)
    const end = Promise.all([ended, follow([stdout, stderr], onOutput)])
    const [ending, log] = await within(end, { ms: timeoutMs, failure: `${name} did not end`, signal }).finally(remove)
    if (ending.exitCode !== 0) throw deathOf(name, ending, log)
  }
}

/** They reach the engine through its socket, so no value is on a command line. */
function inherited(names: readonly string[]): Record<string, string> {
  return Object.fromEntries(names.flatMap((name) => (name in process.env ? [[name, String(process.env[name])]] : [])))
}
