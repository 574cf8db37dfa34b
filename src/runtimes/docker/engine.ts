import { createRequire } from 'node:module'
import { hostname } from 'node:os'
import type { ContainerRuntimeClient } from 'testcontainers'
import { InputError } from '../../model/errors.ts'
import { within } from '../../model/time.ts'
import { formatBytes } from '../../model/units.ts'
import { isAlive } from '../pid-lock.ts'
import type { RuntimeNeeds } from '../runtime-needs.ts'

const OWNER_LABEL = 'kappabench.owner'
const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

export type Engine = ContainerRuntimeClient
export const ENGINE_TIMEOUT_MS = 60_000
export const ownerLabels = { [OWNER_LABEL]: `${process.pid}@${hostname()}` }
export const NO_ENGINE = 'No Docker engine answers. Start Docker, or set DOCKER_HOST to its socket.'

/** One of its dependencies listens for signals, and kills the process once a listener of ours has had its turn. */
function loadTestcontainers(): typeof import('testcontainers') {
  const ours = new Map(STOP_SIGNALS.map((name) => [name, process.listeners(name)]))
  const loaded = createRequire(import.meta.url)('testcontainers')
  for (const [name, kept] of ours) {
    for (const listener of process.listeners(name)) if (!kept.includes(listener)) process.off(name, listener)
  }
  return loaded
}

/** The engine, if one answers and runs Linux containers. */
export async function findEngine(): Promise<Engine | undefined> {
  const { getContainerRuntimeClient } = loadTestcontainers()
  const engine = await within(getContainerRuntimeClient(), { ms: 15_000, failure: NO_ENGINE }).catch(() => undefined)
  return engine?.info.containerRuntime.operatingSystemType === 'linux' ? engine : undefined
}

export function requireRoom(engine: Engine, { memoryBytes, cpus }: Pick<RuntimeNeeds, 'memoryBytes' | 'cpus'>): void {
  const has = engine.info.containerRuntime
  const advice = 'Give it more (in Docker Desktop: Settings, Resources), or ask for less.'
  if (memoryBytes > has.memory) {
    const need = `The servers and processors of this run need ${formatBytes(memoryBytes)} of RAM together`
    throw new InputError(`${need}, and the Docker engine has ${formatBytes(has.memory)}. ${advice}`)
  }
  if (cpus !== null && cpus > has.cpus) {
    throw new InputError(`A limit of ${cpus} CPUs is more than the Docker engine's ${has.cpus}. ${advice}`)
  }
}

/** Removes the containers of this machine's runs that have ended, and gives their names. With no engine there are none. */
export async function removeLeftoverContainers(): Promise<string[]> {
  const docker = (await findEngine())?.container.dockerode
  if (!docker) return []
  const remove = async (): Promise<string[]> => {
    const ours = await docker.listContainers({ all: true, filters: { label: [OWNER_LABEL] } })
    const leftOver = ours.filter(({ Labels }) => {
      const [pid, host] = String(Labels[OWNER_LABEL]).split('@')
      return host === hostname() && !isAlive(Number(pid))
    })
    await Promise.all(
      leftOver.map(({ Id }) => docker.getContainer(Id).remove({ force: true, v: true }).catch(unlessGone)),
    )
    return leftOver.map(({ Names }) => String(Names[0]).slice(1))
  }
  return within(remove(), { ms: ENGINE_TIMEOUT_MS, failure: 'Docker did not remove the leftover containers' })
}

/** Ignores the engine's answer that a container has ended, is being removed or is no more. */
export function unlessGone(error: { statusCode?: number }): void {
  if (error.statusCode !== 404 && error.statusCode !== 409) throw error
}
