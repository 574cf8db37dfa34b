import { GenericContainer, Wait } from 'testcontainers'
import type { Limits } from '../../model/service.ts'
import { LOOPBACK } from '../free-ports.ts'
import { ownerLabels } from './engine.ts'
import type { Mount } from './mounts.ts'

export interface ContainerSpec {
  name: string
  command: readonly string[]
  cwd?: string | undefined
  env?: Readonly<Record<string, string>> | undefined
  /** Of two with one target, the later counts. */
  mounts: readonly Mount[]
  limits?: Limits | undefined
  /** Docker's modes, such as `container:ID`. */
  network?: string | undefined
  processes?: string
  /** Each is published on the host's loopback, under the same number. */
  ports?: readonly number[]
}

/** A container that the engine removes as it ends, and whose stdin ends when the harness does. */
export class ConfiguredContainer extends GenericContainer {
  constructor(
    image: string,
    { name, command, cwd = '/', env = {}, mounts, limits = {}, network, processes, ports = [] }: ContainerSpec,
    protected override readonly containerCreated: (id: string) => Promise<void>,
  ) {
    super(image)
    // Through a shell, a missing program is an exit with a message, as it is under `process`.
    this.withEntrypoint(['/bin/sh', '-c', 'exec "$@"', 'kappabench'])
      .withCommand([...command])
      .withName(name)
      .withLabels(ownerLabels)
      .withWorkingDir(cwd)
      .withEnvironment(env)
      .withExposedPorts(...ports.map((port) => ({ container: port, host: port })))
      // Each server has a readiness check of its own.
      .withWaitStrategy(Object.assign(Wait.forListeningPorts(), { async waitUntilReady(): Promise<void> {} }))
      .withAutoCleanup(false)
    if (network) this.withNetworkMode(network)
    Object.assign(this.createOpts, { OpenStdin: true, StdinOnce: true })
    Object.assign(this.hostConfig, {
      AutoRemove: true,
      PidMode: processes,
      Mounts: [...new Map(mounts.map((one) => [one.Target, one])).values()],
      // Testcontainers would publish on every interface, and these servers have no password.
      PortBindings: Object.fromEntries(
        ports.map((port) => [`${port}/tcp`, [{ HostIp: LOOPBACK, HostPort: `${port}` }]]),
      ),
      Memory: limits.memoryBytes,
      // The same number means no swap, which would let it outgrow the limit slowly.
      MemorySwap: limits.memoryBytes,
      NanoCpus: Math.round((limits.cpus ?? 0) * 1e9),
      LogConfig: { Type: 'none' },
      // SELinux would hide the mounts.
      SecurityOpt: ['label=disable', 'no-new-privileges'],
    })
  }
}
