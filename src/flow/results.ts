import { Fetcher } from '../kafka/fetcher.ts'
import type { RecordCursor } from '../kafka/record-cursor.ts'
import type { Framing } from '../model/program.ts'
import type { Place } from '../model/sink.ts'
import { unlessAborted } from '../model/time.ts'
import { loadSink } from '../sinks/sinks.ts'
import type { ResultFile } from './result-file.ts'
import type { Destination, Tally } from './sources.ts'

const FETCH_WAIT_MS = 100
const NEWLINE = Buffer.from('\n')

export interface Collection {
  file: ResultFile
  framing: Framing
  tally: Tally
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
      await write(valuesOf(records, ended), collection, signal)
      if (ended.size < writers) offsets.set(partition, records.endOffset)
      else offsets.delete(partition)
    }
  }
}

function valuesOf(records: RecordCursor, enders: Set<string>): Buffer[] {
  const values: Buffer[] = []
  while (records.next()) {
    const value = records.buffer.subarray(records.valueStart, records.valueEnd)
    if (records.isEndOfInput) enders.add(value.toString())
    else values.push(value)
  }
  return values
}

/** Copies each row as a JSON object. */
export async function collectTable(place: Place, collection: Collection, signal: AbortSignal): Promise<void> {
  for await (const rows of (await loadSink(place.kind)).read(place, signal)) {
    const objects = rows.map(({ partition, seq, values }) => ({
      partition,
      seq,
      ...Object.fromEntries(place.table.map(({ name }, index) => [name, values[index]])),
    }))
    await write(
      objects.map((object) => Buffer.from(JSON.stringify(object))),
      collection,
      signal,
    )
  }
}

async function write(values: Buffer[], { file, framing, tally }: Collection, signal: AbortSignal): Promise<void> {
  const pieces: Buffer[] = []
  for (const value of values) {
    tally.records++
    if (framing === 'length') pieces.push(lengthOf(value), value)
    else if (!value.includes(NEWLINE)) pieces.push(value, NEWLINE)
    else throw new Error(`Record ${tally.records} holds a newline, so it would become two. Use framing: length.`)
  }
  if (pieces.length > 0) await unlessAborted(file.write(Buffer.concat(pieces)), signal)
}

function lengthOf({ length }: Buffer): Buffer {
  const bytes = Buffer.allocUnsafe(4)
  bytes.writeUInt32BE(length)
  return bytes
}
