import { RecordRun } from '../kafka/record-run.ts'
import type { Queue, QueueContext } from './destination.ts'
import type { OpenTopic } from './open-outputs.ts'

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

  add(partition: number, buffer: Buffer, start: number, end: number): void {
    this.run.add(partition % this.topic.partitions, buffer, start, end)
    this.added++
  }

  send(): void {
    this.deliver().catch(this.context.onFailure)
  }

  private async deliver(): Promise<void> {
    this.run.handOver()
    // What comes while a delivery is under way goes with the next, unless it fills a batch. Requests cost more than bytes.
    if (this.isDelivering) return
    while (this.stored < this.added) {
      const { added } = this
      this.isDelivering = true
      await this.topic.producer.deliver()
      this.stored = added
      this.context.onStored()
    }
    this.isDelivering = false
  }
}
