import { FramedInput, type PlacedValue } from '../adapter/framed-input.ts'
import { Fetcher } from '../kafka/fetcher.ts'
import type { Framing } from '../model/program.ts'
import type { Place } from '../model/sink.ts'
import { unlessAborted } from '../model/time.ts'
import { loadSink } from '../sinks/sinks.ts'
import type { ResultFile } from './result-file.ts'
import type { Destination, Tally } from './sources.ts'

const FETCH_WAIT_MS = 100

/** Counts one result's records, and frames them into its file. */
export class Collection {
  private readonly framed: FramedInput
  private readonly pieces: Buffer[] = []

  constructor(
    from: string,
    framing: Framing,
    private readonly file: ResultFile,
    private readonly tally: Tally,
  ) {
    const format = { topic: from, framing, isMarked: false, maxRecordBytes: Number.POSITIVE_INFINITY }
    // No buffer is handed back for reuse, since a caller's stream may keep what it is given.
    this.framed = new FramedInput(format, (bytes) => this.pieces.push(bytes))
  }

  add(partition: number, value: PlacedValue): void {
    this.framed.add(partition, value)
    this.tally.records++
  }

  async write(signal: AbortSignal): Promise<void> {
    this.framed.flush()
    for (const bytes of this.pieces.splice(0)) await unlessAborted(this.file.write(bytes), signal)
  }
}

/** Copies a topic as it is written, until each of its writers has ended each partition. */
export async function collectTopic(
  { broker, topic, partitions }: Destination,
  writers: number,
  collection: Collection,
  signal: AbortSignal,
): Promise<void> {
  await using fetcher = new Fetcher(broker, topic)
  const enders = Array.from({ length: partitions }, () => new Set<string>())
  const offsets = new Map(enders.map((_, partition) => [partition, 0]))
  while (offsets.size > 0) {
    for (const { partition, records } of await fetcher.fetch(offsets, FETCH_WAIT_MS, signal)) {
      const ended = enders[partition] as Set<string>
      while (records.next()) {
        if (records.isEndOfInput) ended.add(records.buffer.toString('utf8', records.valueStart, records.valueEnd))
        else collection.add(partition, records)
      }
      if (ended.size < writers) offsets.set(partition, records.endOffset)
      else offsets.delete(partition)
    }
    await collection.write(signal)
  }
}

/** Copies each row as a JSON object. */
export async function collectTable(place: Place, collection: Collection, signal: AbortSignal): Promise<void> {
  for await (const rows of (await loadSink(place.kind)).read(place, signal)) {
    for (const { partition, seq, values } of rows) {
      const columns = Object.fromEntries(place.table.map(({ name }, index) => [name, values[index]]))
      const buffer = Buffer.from(JSON.stringify({ partition, seq, ...columns }))
      collection.add(partition, { buffer, offset: seq, valueStart: 0, valueEnd: buffer.length })
    }
    await collection.write(signal)
  }
}
