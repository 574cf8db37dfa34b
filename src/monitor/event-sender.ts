import { ensureTopic } from '../kafka/admin.ts'
import { Producer } from '../kafka/producer.ts'
import { encodeRecords } from '../kafka/record-encoder.ts'
import type { Endpoint } from '../model/endpoint.ts'
import { InputError } from '../model/errors.ts'
import type { MonitorEvent } from '../workloads/monitoring/event.ts'

const DAY_MS = 86_400_000
// Kafka deletes whole segments, and by default a quiet topic's last a week.
const settings = {
  'cleanup.policy': 'delete',
  'retention.ms': String(7 * DAY_MS),
  'retention.bytes': '-1',
  'segment.ms': String(DAY_MS),
}

export interface EventSender extends AsyncDisposable {
  /** Resolves once Kafka has the events. */
  send(events: readonly MonitorEvent[]): Promise<void>
  acknowledged(): number
}

/** Creates the topic if it is missing. It has one partition, so that events have one order to replay. */
export async function openEventSender(broker: Endpoint, topic: string, signal: AbortSignal): Promise<EventSender> {
  const partitions = await ensureTopic(broker, topic, 1, signal, { settings })
  if (partitions !== 1) throw new InputError(`The topic ${topic} has ${partitions} partitions. The monitor needs 1.`)
  const producer = await Producer.open({ broker, topic }, signal)
  return {
    async send(events: readonly MonitorEvent[]): Promise<void> {
      if (events.length === 0) return
      producer.append(0, encodeRecords(events.map((event) => Buffer.from(JSON.stringify(event)))))
      await producer.deliver()
    },
    acknowledged: () => producer.acknowledgedRecords,
    [Symbol.asyncDispose]: () => producer[Symbol.asyncDispose](),
  }
}
