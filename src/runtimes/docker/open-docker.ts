import { InputError, messageOf } from '../../model/errors.ts'
import type { Runtime } from '../../model/service.ts'
import { createWorkDirectory } from '../cache.ts'
import { freePorts, releasePorts } from '../free-ports.ts'
import { JAVA_MAJOR } from '../java-tools.ts'
import type { Opening, RuntimeNeeds } from '../runtime-needs.ts'
import { type Anchor, startAnchor } from './anchor.ts'
import { Containers } from './containers.ts'
import { DockerRuntime } from './docker-runtime.ts'
import { type Engine, removeLeftoverContainers } from './engine.ts'
import { buildArguments, ensureImage } from './image.ts'
import { commonMounts, containerUser } from './mounts.ts'

const SHARING_ADVICE =
  'The engine must be on this machine, and share the folders of kappabench and its cache ' +
  '(in Docker Desktop: Settings, Resources, File sharing). Otherwise use runtime: process.'

export async function openDocker(engine: Engine, needs: RuntimeNeeds, opening: Opening): Promise<Runtime> {
  const image = await ensureImage(engine, opening)
  await removeLeftoverContainers()
  const user = await containerUser(engine)
  const ports = await freePorts(needs.ports)
  const work = await createWorkDirectory()
  let containers: Containers | undefined
  const close = async (): Promise<void> => {
    await using _work = work
    await using _containers = containers
    releasePorts(ports)
  }
  try {
    containers = await Containers.open(engine, image, user)
    const mounts = await commonMounts(work.path, user)
    const anchor = await startAnchor(containers, { mounts, ports }).catch((error) => {
      throw /mount/i.test(messageOf(error)) ? new InputError(`${messageOf(error)}\n${SHARING_ADVICE}`) : error
    })
    const { serverVersion, cpus, memory, operatingSystem, architecture } = engine.info.containerRuntime
    const baseImage = buildArguments().BASE_IMAGE
    return new DockerRuntime({
      anchor,
      needs,
      ports,
      versions: { docker: String(serverVersion), ...(await requireTools(anchor, needs, baseImage, opening.signal)) },
      engine: { cores: cpus, memoryBytes: memory, os: `${operatingSystem} ${architecture}`, baseImage },
      close,
    })
  } catch (error) {
    await close()
    throw error
  }
}

/** Gives the versions of the image's tools. */
async function requireTools(
  { channel }: Anchor,
  needs: RuntimeNeeds,
  baseImage: string,
  signal: AbortSignal,
): Promise<Record<string, string>> {
  const refuse = (lack: string): never => {
    throw new InputError(
      `The image ${baseImage} has no ${lack}. Set KAPPABENCH_BASE_IMAGE to one that has, or use runtime: process.`,
    )
  }
  const versions = await channel.call('versions', undefined, signal)
  if (needs.java && versions.java?.split('.')[0] !== JAVA_MAJOR) refuse(`JDK ${JAVA_MAJOR}`)
  // A program in the user's own folders is mounted, and need not be in the image.
  const isMounted = (program: string): boolean =>
    program.includes('/') && (!program.startsWith('/') || (needs.paths ?? []).some((path) => program.startsWith(path)))
  const [missing] = await channel.call(
    'missing',
    (needs.programs ?? []).filter((one) => !isMounted(one)),
    signal,
  )
  if (missing) refuse(`program "${missing}"`)
  return versions
}
