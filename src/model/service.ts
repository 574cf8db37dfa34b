import type { Readable, Writable } from 'node:stream'
import type { ProcessDied } from './errors.ts'

export interface Limits {
  /** All its RAM. Under `process` nothing enforces it but the heap in its command. */
  memoryBytes?: number | undefined
  /** Only `docker` can enforce it. */
  cpus?: number | null | undefined
}

/** All that a runtime needs to start a process. */
export interface Service {
  name: string
  /** Its own empty folder, and its working directory. */
  directory: string
  /** Text files to write first, by path within the directory. */
  files?: Readonly<Record<string, string>>
  /** A command that runs to its end before the first start. */
  prepare?: readonly string[]
  /** Paths mean the same in every runtime. `java` and `process.execPath` name the runtime's own Java and Node. */
  command: readonly string[]
  env?: Readonly<Record<string, string>>
  /** Its stdin and stdout carry control messages, and only its stderr is logged. */
  controlled?: boolean
  logFile: string
  limits?: Limits
}

/** Of a whole process tree. */
export interface Usage {
  cpuSeconds: number
  memoryBytes: number
}

export interface Running extends AsyncDisposable {
  /** Present if the service is `controlled`. */
  readonly control: { input: Writable; output: Readable } | undefined
  /** Aborts with a `ProcessDied` if the process ends without being told to. */
  readonly died: AbortSignal & { reason: ProcessDied | undefined }
  /** Gives a cheap way to measure its process tree. The CPU time never falls, even across a restart. */
  meter(): Promise<() => Promise<Usage>>
  /** The CPU time that its JVM's optimising compiler has taken, or 0 if that cannot be told. It reads every thread. */
  compilerSeconds(): Promise<number>
  pause(): void
  resume(): void
  /** Kills it, and starts it again on the same files. It also revives one that was disposed of. */
  restart(): Promise<void>
}

/** What a JVM needs on its class path. Paths start from the package's root. */
export interface JarSet {
  name: string
  pom: string
  /** Java files to compile against the pom's jars. */
  sources?: readonly string[]
  /** The oldest Java that must load them, if they also run outside our own JVMs. */
  release?: number
}

export interface ResolvedJars {
  /** The folder of jars. */
  lib: string
  classPath: string
}

export const runtimeNames = ['docker', 'process'] as const
export type RuntimeName = (typeof runtimeNames)[number]
export type RuntimeChoice = RuntimeName | 'auto'

/** What containers can use. On a Mac it is a virtual machine, and smaller than the host. */
export interface DockerEngine {
  cores: number
  memoryBytes: number
  os: string
  baseImage: string
}

/** Disposing of it ends whatever it still runs. */
export interface Runtime extends AsyncDisposable {
  name: RuntimeName
  /** Of the tools that its services run on. */
  versions: Readonly<Record<string, string>>
  engine: DockerEngine | null
  /** The address that a server listens on. Everyone reaches it at 127.0.0.1. */
  bindHost: string
  /** The heap of a service that is allowed this much RAM. */
  heapWithin(memoryBytes: number): number
  takePorts(count: number): Promise<number[]>
  releasePorts(ports: readonly number[]): void
  /** Fetches and compiles once, into the cache. */
  resolveJars(set: JarSet, signal: AbortSignal, report: (activity: string) => void): Promise<ResolvedJars>
  start(service: Service, signal: AbortSignal): Promise<Running>
}
