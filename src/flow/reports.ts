import { Fetcher } from '../kafka/fetcher.ts'
import { Producer } from '../kafka/producer.ts'
import { encodeRecords } from '../kafka/record-encoder.ts'
import type { AdapterEvent, AdapterStatistics } from '../model/adapter-status.ts'
import type { Endpoint } from '../model/endpoint.ts'
import { messageOf } from '../model/errors.ts'
import { within } from '../model/time.ts'

const FORMAT = 1
const BATCH_BYTES = 64 * 1024
const MOST_QUEUED_BYTES = 2 ** 20
const LAST_REPORTS_MS = 5000
const FETCH_WAIT_MS = 500

export type Report =
  | AdapterEvent
  | { kind: 'stderr'; tail: string }
  | { kind: 'statistics'; statistics: Omit<AdapterStatistics, 'stderr'> }

/** A record's value on the status or the statistics topic, as JSON. Its key is the id. */
export type PublishedReport = Report & { format: number; id: string; timeMs: number }

/** Publishes one adapter's reports on partition 0 of a topic, in order. It never fails or delays the adapter. */
export class Reporter implements AsyncDisposable {
  private hasWarned = false

  private constructor(
    private readonly producer: Producer,
    private readonly id: string,
    private readonly warn: (message: string) => void,
  ) {}

  static async open(
    { broker, topic, id }: { broker: Endpoint; topic: string; id: string },
    warn: (message: string) => void,
    signal: AbortSignal,
  ): Promise<Reporter> {
    return new Reporter(await Producer.open({ broker, topic, batchBytes: BATCH_BYTES }, signal), id, warn)
  }

  publish(report: Report): void {
    const { producer, id } = this
    if (producer.queuedBytes > MOST_QUEUED_BYTES) return
    const published: PublishedReport = { format: FORMAT, id, timeMs: Date.now(), ...report }
    try {
      producer.append(0, encodeRecords([Buffer.from(JSON.stringify(published))], Buffer.from(id)))
      producer.flush()
    } catch (error) {
      this.warnOnce(error)
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    const deadline = { ms: LAST_REPORTS_MS, failure: 'Kafka did not take the last ones' }
    await within(this.producer.deliver(), deadline).catch((error) => this.warnOnce(error))
    await this.producer[Symbol.asyncDispose]()
  }

  private warnOnce(error: unknown): void {
    if (!this.hasWarned) this.warn(`Reports are not being published: ${messageOf(error)}`)
    this.hasWarned = true
  }
}

/** Every report on a topic from its start, until the signal aborts. */
export async function* readReports(
  broker: Endpoint,
  topic: string,
  signal: AbortSignal,
): AsyncIterable<PublishedReport> {
  await using fetcher = new Fetcher(broker, topic)
  for (let offset = 0; ;) {
    for (const { records } of await fetcher.fetch(new Map([[0, offset]]), FETCH_WAIT_MS, signal)) {
      while (records.next()) yield JSON.parse(records.buffer.toString('utf8', records.valueStart, records.valueEnd))
      offset = records.endOffset
    }
  }
}
