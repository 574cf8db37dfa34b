import { mkdir } from 'node:fs/promises'
import { totalmem } from 'node:os'
import { InputError, messageOf } from '../model/errors.ts'
import { formatBytes } from '../model/units.ts'
import { processors } from '../processors/processors.ts'
import { cacheDirectory } from '../runtimes/cache.ts'
import { type Engine, findEngine, NO_ENGINE } from '../runtimes/docker/engine.ts'
import { isCached } from '../runtimes/jars.ts'
import { requireJava, requireJavac, requireMaven } from '../runtimes/java-tools.ts'
import { storeServers } from '../services/stores.ts'
import { freeBytes, requireSpace } from '../sweep/disk-space.ts'
import { exitCodes } from './exit-codes.ts'

const LEAST_DISK_BYTES = 2e9
const LEAST_MEMORY_BYTES = 3e9

type Check = () => Promise<string>

const always: Record<string, Check> = {
  async Node(): Promise<string> {
    if (Number.parseInt(process.versions.node, 10) >= 26) return process.versions.node
    throw new InputError(`This is ${process.versions.node}. Install Node 26 or newer.`)
  },
  Memory: async () => enoughMemory(totalmem(), 'there is'),
  async Disk(): Promise<string> {
    await mkdir(cacheDirectory(), { recursive: true })
    await requireSpace(cacheDirectory(), LEAST_DISK_BYTES)
    return `${formatBytes(await freeBytes(cacheDirectory()))} free in ${cacheDirectory()}`
  },
}

const forProcess: Record<string, Check> = { Java: requireJava, javac: requireJavac, Maven: requireMaven }

function enoughMemory(bytes: number, whoHas: string): string {
  if (bytes >= LEAST_MEMORY_BYTES) return formatBytes(bytes)
  throw new InputError(
    `Kafka and one store need ${formatBytes(LEAST_MEMORY_BYTES)}, and ${whoHas} ${formatBytes(bytes)}.`,
  )
}

async function describeEngine(engine: Engine | undefined): Promise<string> {
  if (!engine) throw new InputError(NO_ENGINE)
  const { serverVersion, cpus, memory } = engine.info.containerRuntime
  return `${serverVersion}, with ${cpus} CPUs and ${enoughMemory(memory, 'the engine has')}`
}

/** Only what the default runtime lacks is a fault. */
async function show(checks: Record<string, Check>, isNeeded: boolean): Promise<void> {
  for (const [name, check] of Object.entries(checks)) {
    try {
      console.log(`ok       ${name}: ${await check()}`)
    } catch (error) {
      console.log(`${isNeeded ? 'MISSING ' : 'optional'} ${name}: ${messageOf(error)}`)
      if (isNeeded) process.exitCode = exitCodes.badInput
    }
  }
}

export async function doctor(): Promise<void> {
  const engine = await findEngine()
  await show(always, true)
  await show({ Docker: () => describeEngine(engine) }, engine !== undefined)
  await show(forProcess, engine === undefined)
  console.log(`ok       Runtime: auto picks ${engine ? 'docker, which needs no JDK or Maven here' : 'process'}`)
  for (const { name, version, jars } of [
    ...Object.values(storeServers),
    ...Object.values(processors).map(({ host }) => host),
  ]) {
    if (jars)
      console.log(`ok       ${name} ${version}: ${(await isCached(jars)) ? 'cached' : 'will be fetched on first use'}`)
  }
}
