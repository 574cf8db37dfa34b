import type { Writable } from 'node:stream'
import type { FlowEvent } from './events.ts'

export interface FlowOptions {
  /** Stops the flow, which then rejects with the signal's reason once nothing of it is left. */
  signal: AbortSignal
  onEvent(event: FlowEvent): void
  /** Takes the result that names no file. It is not ended. */
  stdout: Writable
  /** Keeps the logs of servers and adapters, which otherwise go with the flow. */
  logDirectory?: string | undefined
}
