import { createHash } from 'node:crypto'
import { Fetcher } from '../kafka/fetcher.ts'
import type { Endpoint } from '../model/endpoint.ts'
import { nowMs, sleep, within } from '../model/time.ts'
import { Wakeup } from '../model/wakeup.ts'
import { ArchiveWriter } from './archive-writer.ts'
import type { MonitorConfig } from './monitor-file.ts'

/** A shorter block would hardly compress. */
const BLOCK_EVERY_MS = 1000
const BACKLOG_BYTES = 2 ** 18
const CATCH_UP_MS = 120_000
const NEWLINE = Buffer.from('\n')

/** Copies the topic to the archive. So the archive has every agent's events, in the order that the program saw. */
export class Archiver {
  /** Everything before it is on the disk. */
  nextOffset = 0
  private readonly progress = new Wakeup()

  constructor(
    private readonly config: Pick<MonitorConfig, 'archive' | 'topic' | 'kafka'>,
    private readonly broker: Endpoint,
    private readonly warn: (message: string) => void,
  ) {}

  /** Ends only by rejecting. */
  async run(signal: AbortSignal): Promise<void> {
    const { archive, topic, kafka } = this.config
    await using writer = new ArchiveWriter(archive)
    await using fetcher = new Fetcher(this.broker, topic)
    const [end = 0] = await fetcher.presentEnds(signal)
    const stream = createHash('sha256').update(`${topic} ${fetcher.topicId}`).digest().readUInt32BE()
    const archived = kafka ? await writer.nextOffsetOf(stream) : 0
    // A topic that ends before the archive does has lost records, and others may have their offsets by now.
    this.nextOffset = archived <= end ? archived : 0
    for (;;) {
      this.progress.wake()
      const nextBlockMs = nowMs() + BLOCK_EVERY_MS
      const [fetched] = await fetcher.fetch(new Map([[0, this.nextOffset]]), BLOCK_EVERY_MS, signal)
      if (!fetched) continue
      const { records } = fetched
      const parts: Buffer[] = []
      while (records.next()) {
        if (parts.length === 0 && this.nextOffset > 0 && records.offset > this.nextOffset)
          this.warn(
            `Kafka no longer has offsets ${this.nextOffset} to ${records.offset - 1}, so the archive lacks them.`,
          )
        parts.push(records.buffer.subarray(records.valueStart, records.valueEnd), NEWLINE)
      }
      const lines = Buffer.concat(parts)
      if (lines.length > 0) await writer.append({ lines, stream, nextOffset: records.endOffset })
      this.nextOffset = records.endOffset
      this.progress.wake()
      if (lines.length < BACKLOG_BYTES) await sleep(nextBlockMs - nowMs(), signal)
    }
  }

  reach(offset: number, signal: AbortSignal): Promise<void> {
    const reached = this.progress.until(() => this.nextOffset >= offset, signal)
    return within(reached, { ms: CATCH_UP_MS, failure: 'The archive did not catch up with Kafka' })
  }
}
