import type { Latency } from './trial.ts'

/** The same program on the same records with no Kafka, adapter or store, run straight after a trial as its pair. */
export interface DirectRun {
  /** For `replay` and `backlog`: from the first record until every instance had exited. */
  processingMs: number | null
  /** For a paced load: from when a record was due until its output line was read from the program's pipe. */
  latencyMs: Latency | null
  /** How long the program had to start before its first record came. It is what the trial's program had. */
  headStartMs: number
  /** Why there are no times, if there are none. */
  failure: string | null
}
