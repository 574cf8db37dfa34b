import { createHash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { copyFile, mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises'
import { delimiter, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { packageFile } from '../model/package-file.ts'
import type { JarSet, ResolvedJars } from '../model/service.ts'
import { retry } from '../model/time.ts'
import { jarsDirectory } from './cache.ts'
import { runHostTool } from './java-tools.ts'
import { tryLock } from './pid-lock.ts'
import type { RunOptions } from './run-to-end.ts'

/** Runs the Maven or the javac of a runtime. */
export type RunTool = (tool: 'mvn' | 'javac', args: readonly string[], options: RunOptions) => Promise<unknown>

type Report = (activity: string) => void

const BUILD_TIMEOUT_MS = 30 * 60_000
const COPY_DEPENDENCIES = 'org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy-dependencies'

/** Fetches and compiles once, into the cache. */
export async function resolveJars(
  set: JarSet,
  signal: AbortSignal,
  report: Report,
  runTool: RunTool = runHostTool,
): Promise<ResolvedJars> {
  const lib = await libFolder(set)
  await buildOnce(lib, signal, report, (draft) => fetchJars(set, draft, signal, report, runTool))
  const jars = join(lib, '*')
  if (!set.sources) return { lib, classPath: jars }
  const sources = set.sources.map(packageFile)
  const digest = await digestOf([packageFile(set.pom), ...sources])
  const classes = join(jarsDirectory(), `${set.name}-classes${set.release ?? ''}-${digest}`)
  await buildOnce(classes, signal, report, async (draft) => {
    report(`Compiling the Java for ${set.name}`)
    const lint = ['-Xlint:all,-path,-processing,-classfile', '-Werror']
    const release = set.release ? ['--release', String(set.release)] : []
    const args = ['-proc:none', ...release, ...lint, '-cp', jars, '-d', draft, ...sources]
    await runTool('javac', args, {
      name: `Compiling the Java for ${set.name}`,
      cwd: draft,
      timeoutMs: BUILD_TIMEOUT_MS,
      signal,
    })
  })
  return { lib, classPath: [classes, jars].join(delimiter) }
}

export async function isCached(set: JarSet): Promise<boolean> {
  return existsSync(await libFolder(set))
}

async function libFolder({ name, pom }: JarSet): Promise<string> {
  return join(jarsDirectory(), `${name}-${await digestOf([packageFile(pom)])}`)
}

async function digestOf(files: readonly string[]): Promise<string> {
  const hash = createHash('sha256')
  for (const file of files) hash.update(await readFile(file))
  return hash.digest('hex').slice(0, 12)
}

/** A folder gets its name only when it is whole. One lock covers all, since two Mavens can damage their repository. */
async function buildOnce(
  folder: string,
  signal: AbortSignal,
  report: Report,
  build: (draft: string) => Promise<void>,
): Promise<void> {
  if (existsSync(folder)) return
  await mkdir(jarsDirectory(), { recursive: true })
  const takeLock = async (): Promise<AsyncDisposable> => {
    const lock = await tryLock(join(jarsDirectory(), 'lock'))
    if (lock) return lock
    report('Waiting for another download of jars')
    throw new Error('another run holds the lock')
  }
  await using _lock = await retry(takeLock, {
    ms: BUILD_TIMEOUT_MS,
    failure: 'The jar cache was not free',
    signal,
    isFinal: (error) => error instanceof Error && 'code' in error,
  })
  if (existsSync(folder)) return
  const draft = `${folder}.draft`
  await rm(draft, { recursive: true, force: true })
  await mkdir(draft)
  await build(draft)
  await rename(draft, folder)
}

async function fetchJars(
  { name, pom }: JarSet,
  draft: string,
  signal: AbortSignal,
  report: Report,
  runTool: RunTool,
): Promise<void> {
  report(`Fetching the jars of ${name}, once`)
  await copyFile(packageFile(pom), join(draft, 'pom.xml'))
  // Some poms name other repositories that hold nothing we need. As global settings, this leaves the user's in force.
  const mirror = `<mirror><id>none</id><mirrorOf>*,!central</mirrorOf><url>${pathToFileURL(join(draft, 'none'))}</url></mirror>`
  await writeFile(join(draft, 'settings.xml'), `<settings><mirrors>${mirror}</mirrors></settings>`)
  const options = ['-DincludeScope=runtime', `-DoutputDirectory=${draft}`]
  let files = 0
  await runTool('mvn', ['-B', '-U', '-gs', 'settings.xml', COPY_DEPENDENCIES, ...options], {
    name: `Maven, fetching the jars of ${name},`,
    cwd: draft,
    timeoutMs: BUILD_TIMEOUT_MS,
    signal,
    onOutput(text: string): void {
      files += text.split('Downloaded from').length - 1
      if (files > 0) report(`Fetching the jars of ${name}, once: ${files} files`)
    },
  })
}
