import type { PreparedInput } from '../inputs/prepared-input.ts'
import type { Place } from '../model/sink.ts'
import { nodeServer } from '../services/node-server.ts'
import type { Recovery } from './recovery.ts'
import type { Clock, Timing } from './timing.ts'
import type { Verdict } from './verdict.ts'

export interface Visible {
  canaries: number
  rows: number
}

export interface AuditOrder {
  input: PreparedInput
  /** How many the source sent. */
  records: number
  clock: Clock
  /** By partition, the processor's last commit. */
  committed: number[]
  /** From the start of the clock. */
  faultAtMs?: number | undefined
  /** Of a user's program, unless it stalled: the rows that it gave, and when the last of its work was stored. */
  ended?: { rows: number; atMs: number } | undefined
}

/** Lists are in the order of the places. */
export interface Audit extends Timing {
  verdicts: Verdict[]
  recovery?: Recovery | undefined
}

/** What the observer's process does on request. */
export interface Observer {
  /** Starts to watch these places, and forgets any earlier ones. */
  watch(places: Place[]): Promise<void>
  /** After `watch`: a row in this topic is no longer waited for, and the audit counts it as dead. */
  watchDeadLetters(topic: string): Promise<void>
  /** Resolves once this much is visible in every store, or the time is up. Gives what each store shows. */
  wait(order: Visible & { timeoutMs: number }): Promise<Visible[]>
  /** Gives the coarsest store's resolution. */
  stopWatching(): Promise<number>
  audit(order: AuditOrder): Promise<Audit>
}

export const observerServer = nodeServer('observer', 'dist/observer/main.js')
