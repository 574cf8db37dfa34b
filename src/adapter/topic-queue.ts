import { RecordRun } from '../kafka/record-run.ts'
import type { Queue, QueueContext } from './destination.ts'
import type { OpenTopic } from './open-outputs.ts'

const QUEUE_BYTES = 16 * 2 ** 20

/** The records on their way to one topic. */
export class TopicQueue implements Queue {
  readonly name: string
  added = 0
  stored = 0
  private readonly run: RecordRun
  private isDelivering = false

  constructor(
    private readonly topic: OpenTopic,
    private readonly context: QueueContext,
  ) {
    this.name = topic.name
    this.run = new RecordRun(topic.producer)
  }

  get isFull(): boolean {
    return this.isDelivering && this.topic.producer.queuedBytes >= QUEUE_BYTES
  }

  add(partition: number, buffer: Buffer, start: number, end: number): void {
    this.run.add(partition % this.topic.partitions, buffer, start, end)
    this.added++
  }

  send(): void {
    this.run.handOver()
    if (this.isDelivering) this.topic.producer.flush()
    else this.deliver().catch(this.context.onFailure)
  }

  private async deliver(): Promise<void> {
    while (this.stored < this.added) {
      const { added } = this
      this.isDelivering = true
      this.run.handOver()
      await this.topic.producer.deliver()
      this.stored = added
      this.context.onStored()
    }
    this.isDelivering = false
  }
}
