import type { Server } from '../services/server.ts'

/** A long-lived, controlled process that answers the methods of `JobHost`. */
export interface Processor {
  host: Server
  /** Roughly what starting and stopping a job takes, for the estimate of a sweep's time. */
  jobSeconds: number
  /** Roughly its samples a second on one core, for the same estimate. */
  samplesPerSecond: number
  /** Whether `reachPhase` waits for its timer, or can set it. */
  waitsForCommit: boolean
  /** Multiplies a warm-up trial's samples, for a process whose JIT needs more. */
  warmUpFactor: number
  /** The topics that a job makes for itself, and deletes when it stops. `attached` is true on the user's own Storm. */
  topicsOf?(group: string, attached?: boolean): string[]
}
