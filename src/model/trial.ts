import type { DirectRun } from './direct-run.ts'
import type { Row, RowId } from './row.ts'
import type { Probe } from './search.ts'
import type { Settings } from './settings.ts'
import type { StoreName } from './sink.ts'
import type { Waits } from './waits.ts'

/** `partial` has times, but some of its rows are in a dead-letter topic and not in the store. */
export type Status = 'ok' | 'unchecked' | 'partial' | 'incorrect' | 'stalled' | 'out-of-memory' | 'failed'

export const warningTexts = {
  'limited-by-source':
    'The source could not hand records to Kafka any faster, so this figure is limited by the source and not by the ' +
    'processor or the store. Try a lower rate, a larger kafkaBuffer, or load: backlog.',
  'limited-by-observer':
    'The observer fell behind the store, so times read longer than they were. Try fewer partitions or a lower rate.',
  'too-short': "The trial lasted under ten times the observer's resolution. Try a longer input.",
  'not-warmed': 'A warm-up trial failed, so this one ran on cold servers. Try more memory, or see logs/.',
} as const
export type Warning = keyof typeof warningTexts

export interface Latency {
  p50: number
  p99: number
  max: number
}

export interface RowCounts {
  /** Per store. The other counts are summed over the stores. */
  expected: number
  lost: number
  /** Extra writes that equal the reference. They leave a trial `ok`. */
  duplicated: number
  /** Rows that differ from the reference, or are not in it. */
  wrong: number
  /** Rows that are in reflow's dead-letter topic and not in the store. */
  dead: number
}

/** What the adapter's mechanisms did: pressure signals sent, rows copied aside, and switch-overs. */
export interface Mechanisms {
  signals: number
  copies: number
  replacements: number
}

/** Times are from the start of the clock. */
export interface FaultRecord {
  atMs: number
  /** When what was killed had been started again, or what was paused went on. */
  undoneMs: number
  /** The share of a commit period that had passed. */
  commitPhase: number
  /** False if a paced load ended before the pipeline had caught up, so that `recoveryMs` is a lower bound. */
  caughtUp: boolean
}

export type Role = 'source' | 'broker' | 'processor' | 'sink' | 'observer'

export interface StoreResult {
  processingMs: number | null
  latencyMs: Latency | null
  rows: RowCounts
}

/** One line of trials.jsonl. What was not measured is null. Times are null unless the status is `ok`, `unchecked` or `partial`. */
export interface Trial {
  /** POINT-REPEAT, and then -STEP in a search. */
  id: string
  point: string
  settings: Settings
  /** From 1. */
  repeat: number
  status: Status
  reason: string | null
  exitCode: number | null
  samples: number | null
  records: number | null
  /** For `replay` and `backlog`. */
  processingMs: number | null
  /** For a paced load. */
  latencyMs: Latency | null
  /** In a steady load with no fault: the share of the rate that was left waiting. It is negative if a backlog shrank. */
  backlogGrowth: number | null
  rows: RowCounts | null
  stores: Partial<Record<StoreName, StoreResult>>
  warnings: Warning[]
  /** The source's samples a second. Only a paced load offers a rate. */
  rate: { offered: number | null; achieved: number } | null
  /** How long after their due time the source handed records over, in a paced load. */
  latenessMs: Latency | null
  /** The time between the observer's looks at the slowest store to poll. */
  resolutionMs: number | null
  /** The share of a commit period that had passed when the load began. */
  commitPhase: number
  /** Null with no fault, and for `flaky-sink`, which lasts the whole trial. */
  fault: FaultRecord | null
  /** From the fault until latency is back to normal or, with no schedule, until rows appear again. */
  recoveryMs: number | null
  /** Records given to the program a second time, in a trial with a fault or with `scaling: replace`. */
  replayed: number | null
  mechanisms: Mechanisms | null
  /** Set if the trial is one step of a search. Its `repeat` is then the number of that search. */
  probe: Probe | null
  waits: Waits | null
  /** The same program on the same records with no pipeline, run just after the trial. */
  direct: DirectRun | null
  cpuSeconds: Record<Role, number | null>
  peakMemoryBytes: Record<Role | 'harness', number | null>
  /**
   * Untimed work: the harness's, the part of it that the processor took to start and stop its job, and the wait for
   * the commit phase. None includes starting servers.
   */
  overheadMs: { harness: number; job?: number; commitPhase: number } | null
}

/** The first few ids of each kind of bad row. */
export type BadRows = Record<'lost' | 'duplicated' | 'wrong', RowId[]>

/** Equal buckets from the start of the clock. */
export interface Series {
  stepMs: number
  /** Samples that Kafka had acknowledged by the end of each bucket. */
  sent: number[]
  /** Samples whose rows were visible by then, in the slowest store. Lag is `sent` minus this. */
  seen: number[]
  /** The worst latency of the rows that appeared in each bucket, in a paced load. */
  worstLatencyMs: (number | null)[]
}

/** What the processor said of itself over time. Each list is as long as `atMs`. */
export interface Gauges {
  atMs: number[]
  /** By title. "Committed records" is always there. */
  values: Record<string, (number | null)[]>
}

/** trials/ID.json */
export interface TrialDetail {
  /** By store, in a paced load. See model/histogram.ts. */
  latencyHistograms: Partial<Record<StoreName, string>>
  badRows: Partial<Record<StoreName, BadRows>>
  /** The first rows that each store gave back, for a reader who wants to see some. */
  firstRows: Partial<Record<StoreName, Row[]>>
  series: Series | null
  gauges: Gauges | null
  /** Times are from the start of the clock, so those of the set-up are negative. */
  events: { atMs: number; name: string }[]
}

/** The keys that only some trials measure. */
export const notMeasured = {
  backlogGrowth: null,
  fault: null,
  recoveryMs: null,
  replayed: null,
  mechanisms: null,
  probe: null,
  waits: null,
  direct: null,
} as const satisfies Partial<Trial>

/** Whether a trial of this status has times. */
export const isTimed = (status: Status): boolean => status === 'ok' || status === 'unchecked' || status === 'partial'
