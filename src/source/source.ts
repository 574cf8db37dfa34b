import type { PreparedInput } from '../inputs/prepared-input.ts'
import type { ProducerOptions } from '../kafka/producer.ts'
import type { Load } from '../model/load.ts'
import { nodeServer } from '../services/node-server.ts'
import type { Sent } from './send-load.ts'

export interface SourceOptions extends Required<Omit<ProducerOptions, 'batchBytes'>> {
  /** Null is the tuned default. */
  batchBytes: number | null
  partitions: number
  /** Of the load that will follow. */
  rate: Load['rate']
  /** In base64. */
  canary: string
}

/** What the source's process does on request. */
export interface Source {
  /** Connects, and sends a canary to each partition. Gives its effective settings under Kafka's names. */
  open(options: SourceOptions): Promise<Record<string, string>>
  send(order: { input: PreparedInput; load: Load }): Promise<Sent>
  /** The records acknowledged so far. */
  progress(): Promise<number>
  close(): Promise<void>
}

export const sourceServer = nodeServer('source', 'dist/source/main.js')
