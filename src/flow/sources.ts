import { resolve } from 'node:path'
import { crc32c } from '../kafka/crc32c.ts'
import { Producer } from '../kafka/producer.ts'
import { RecordRun } from '../kafka/record-run.ts'
import type { Endpoint } from '../model/endpoint.ts'
import { InputError } from '../model/errors.ts'
import { dueAfterMs } from '../model/load.ts'
import { nowMs, sleep, unlessAborted } from '../model/time.ts'
import { type LineSource, summarise } from '../workloads/program/line-source.ts'
import { openLinesInput } from '../workloads/program/lines-input.ts'
import type { Flow } from './flow-file.ts'
import { sourceId } from './graph.ts'

const MOST_QUEUED_BYTES = 8 * 2 ** 20

export interface Source {
  id: string
  keys: Flow['source'][number]
  lines: LineSource
}

/** Reads every file through, so that a bad line is refused before anything starts. */
export async function openSources({ source, directory }: Flow, signal: AbortSignal): Promise<Source[]> {
  const sources: Source[] = []
  try {
    for (const [index, keys] of source.entries()) {
      const lines = await openLinesInput(resolve(directory, keys.file), keys)
      await summarise(lines, signal)
      sources.push({ id: sourceId(index), keys, lines })
    }
  } catch (error) {
    // The reader speaks of a scenario's keys.
    if (error instanceof InputError) error.message = error.message.replace(/\binput\.(lines: )?(?=key|\/)/, '')
    throw error
  }
  return sources
}

export interface Tally {
  records: number
}

export interface Destination {
  broker: Endpoint
  topic: string
  partitions: number
}

/** Sends the lines as they fall due, and then the end of input. Counts them in `tally`. */
export async function sendSource(
  { id, keys: { rate }, lines: file }: Source,
  { broker, topic, partitions }: Destination,
  tally: Tally,
  signal: AbortSignal,
): Promise<void> {
  await using producer = await Producer.open({ broker, topic }, signal)
  // By hash, so that two sources agree on a key's partition and a step can join them.
  const partitionOf = (key: string | undefined): number =>
    (key === undefined || partitions === 1 ? tally.records : crc32c(Buffer.from(key, 'latin1'))) % partitions
  const run = new RecordRun(producer)
  const flush = (): void => {
    run.handOver()
    producer.flush()
  }
  const startMs = nowMs()
  for await (const { lines, keys } of file.read()) {
    const bytes = Buffer.from(lines.join(''), 'latin1')
    let start = 0
    for (const [index, { length }] of lines.entries()) {
      const earlyMs = rate ? startMs + dueAfterMs(tally.records, rate) - nowMs() : 0
      if (earlyMs > 0) {
        flush()
        await sleep(earlyMs, signal)
      }
      run.add(partitionOf(keys?.[index]), bytes, start, start + length)
      start += length
      tally.records++
    }
    flush()
    await unlessAborted(
      producer.until(() => producer.queuedBytes < MOST_QUEUED_BYTES),
      signal,
    )
  }
  await unlessAborted(producer.endInput(id), signal)
}
