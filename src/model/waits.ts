/**
 * What a processor is doing. At any moment it is the first of these that holds:
 *
 * - `sinkFull`: it may pass on no more rows, since a store's write queue is full.
 * - `working`: the program or a task has records in hand. For a wrapped program: its input is full, or a run over a
 *   chunk is under way.
 * - `limit`: a partition with records left to read has reached the uncommitted limit.
 * - `fetching`: it has nothing in hand, and Kafka's last answer showed records that it has yet to get.
 * - `writing`: it has read all there is, and a store has yet to acknowledge a write.
 * - `idle`: it has read and stored all there is, or its gate is closed.
 */
export const activities = ['sinkFull', 'working', 'limit', 'fetching', 'writing', 'idle'] as const
export type Activity = (typeof activities)[number]

/** Milliseconds in each activity since the job started. Sampling every few milliseconds is exact enough. */
export type ActivityMs = Record<Activity, number>

/** Where a trial's time went, from the start of the clock until the last row was visible. */
export interface Waits {
  elapsedMs: number
  /** Null if the processor does not tell, or was started again. */
  processorMs: ActivityMs | null
  /** How long the source waited for Kafka's acknowledgements, with a full buffer or with nothing left to send. */
  sourceBlockedMs: number
  /** The share of all the machine's cores that was in use, by the pipeline and by anything else. */
  machineBusy: number | null
  /** In a paced load, the longest stretch of the schedule that was due and not yet committed: a crash's worst replay. */
  uncommittedMs: number | null
}
