import type { Scenario } from './scenario.ts'
import type { DockerEngine, RuntimeName } from './service.ts'
import type { Trial } from './trial.ts'
import type { InputSummary } from './workload.ts'

export const RUN_FORMAT_VERSION = 1

export interface Machine {
  /** A digest of the host's name. */
  id: string
  cpu: string
  cores: number
  memoryBytes: number
  os: string
}

/** What simulating a point's commits on the real input foretold. */
export interface PointPlan {
  /** Why the point cannot work, if it cannot. It then has no trials. */
  skipped: string | null
  /** The samples that one trial sends. */
  samples: number
  /** The bursts in which the limit lets the records through. It is 1 where no limit binds. */
  bursts: number
  /** The mean time that waiting for commits alone takes: a floor under `processingMs`. Null where no limit binds. */
  commitFloorMs: number | null
  /** The most samples a second that the limit lets through. Null where no limit binds. */
  ceilingRate: number | null
}

export interface ServerRecord {
  /** Its command line, with no paths. */
  flags: string[]
  /** Its configuration, under its own names. */
  settings: Record<string, string>
  /** What an acknowledged write has survived, for the broker or a store. */
  durability: string | null
}

/** run.json */
export interface Run {
  formatVersion: typeof RUN_FORMAT_VERSION
  id: string
  startedAt: string
  /** The scenario as written, with each --set applied. Paths in it start from the run's folder. */
  document: Readonly<Record<string, unknown>>
  scenario: Scenario
  runtime: RuntimeName
  /** Under Docker. */
  engine?: DockerEngine | null
  /** Of kappabench, Node, Java and each server that the scenario uses. */
  versions: Record<string, string>
  machine: Machine
  input: InputSummary
  /** By point id. */
  plans: Record<string, PointPlan>
  /** By point id, once it has run: the source's and the processor's settings, under their own names. */
  effective: Record<string, { source: Record<string, string>; processor: Record<string, string> }>
  /** By server, as first started. What an axis changes is in each point's settings. */
  servers: Record<string, ServerRecord>
}

export interface StoredRun {
  directory: string
  run: Run
  trials: Trial[]
}
