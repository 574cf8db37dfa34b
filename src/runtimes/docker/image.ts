import { createHash } from 'node:crypto'
import { readFile } from 'node:fs/promises'
import { createInterface } from 'node:readline'
import { ImageName } from 'testcontainers'
import { InputError, messageOf } from '../../model/errors.ts'
import { packageFile } from '../../model/package-file.ts'
import { within } from '../../model/time.ts'
import { lastLines } from '../log-tail.ts'
import type { Opening } from '../runtime-needs.ts'
import type { Engine } from './engine.ts'

const DOCKERFILE = 'runtime.Dockerfile'
const TIMEOUT_MS = 30 * 60_000
const ADVICE =
  'Set KAPPABENCH_BASE_IMAGE to an image with JDK 25, Maven and /usr/local/bin/node, or use runtime: process.'

type BuildArguments = Record<'BASE_IMAGE' | 'NODE_IMAGE' | 'PACKAGES', string>

/** Both defaults exist for amd64 and arm64. A base of the user's own needs nothing else to be pulled. */
export function buildArguments(): BuildArguments {
  const { KAPPABENCH_BASE_IMAGE: base, KAPPABENCH_NODE_IMAGE: node } = process.env
  return {
    BASE_IMAGE: base || 'maven:3.10-eclipse-temurin-25',
    NODE_IMAGE: node || base || `node:${Number.parseInt(process.versions.node, 10)}-bookworm-slim`,
    PACKAGES: base ? '' : 'python3',
  }
}

/** Gives the image's name, which changes with its Dockerfile and its bases. It is built once. */
export async function ensureImage(engine: Engine, { signal, report }: Opening): Promise<string> {
  const args = buildArguments()
  const hash = createHash('sha256')
    .update(await readFile(packageFile(`docker/${DOCKERFILE}`)))
    .update(args.PACKAGES)
  const step = <T>(failure: string, work: Promise<T>): Promise<T> =>
    within(work, { ms: TIMEOUT_MS, failure: 'It did not end', signal }).catch((error) => {
      signal.throwIfAborted()
      throw new InputError(`${failure}: ${messageOf(error).trimEnd()}\n${ADVICE}`)
    })
  for (const name of new Set([args.BASE_IMAGE, args.NODE_IMAGE])) {
    hash.update(await step(`The image ${name} could not be pulled`, pull(engine, name, report)))
  }
  const image = `kappabench-runtime:${hash.digest('hex').slice(0, 12)}`
  if (await engine.image.exists(ImageName.fromString(image))) return image
  report('Building the Docker image, once')
  await step('The Docker image could not be built', build(engine, image, args))
  return image
}

async function pull(engine: Engine, name: string, report: Opening['report']): Promise<string> {
  const image = ImageName.fromString(name)
  if (!(await engine.image.exists(image))) report(`Pulling ${name}, once`)
  await engine.image.pull(image)
  return (await engine.image.inspect(image)).Id
}

// Testcontainers' own builder starts its reaper, which is one more image to pull, and hides why a build failed.
async function build(engine: Engine, image: string, buildargs: BuildArguments): Promise<void> {
  const context = { context: packageFile('docker'), src: [DOCKERFILE] }
  const options = { t: image, dockerfile: DOCKERFILE, buildargs, forcerm: true }
  let log = ''
  for await (const line of createInterface(await engine.container.dockerode.buildImage(context, options))) {
    const { stream = '', error } = JSON.parse(line)
    log += stream
    if (error) throw new Error(`${error}\n${lastLines(log)}`)
  }
}
