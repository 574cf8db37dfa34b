import { detached, type KeyedLines, type LineSource } from './line-source.ts'

const BATCH_BYTES = 2 ** 16

export interface Dealt extends KeyedLines {
  partitions: number[]
}

/** The first `samples` records, going round the input as often as that takes. Keys go to partitions in turn. */
export async function* deal(source: LineSource, samples: number, partitions: number): AsyncIterable<Dealt> {
  const partitionOf = new Map<string, number>()
  const byKey = (key: string): number => {
    if (!partitionOf.has(key)) partitionOf.set(detached(key), partitionOf.size % partitions)
    return partitionOf.get(key) as number
  }
  let sent = 0
  for await (const { lines: batch, keys } of laps(source)) {
    const lines = batch.slice(0, samples - sent)
    const dealt = lines.map((_, at) => (keys && partitions > 1 ? byKey(keys[at] as string) : (sent + at) % partitions))
    yield { lines, keys, partitions: dealt }
    sent += lines.length
    if (sent === samples) return
  }
}

/** It never ends. A short input may be looped a million times, so it is read once and given many laps to a batch. */
async function* laps(source: LineSource): AsyncIterable<KeyedLines> {
  const kept: KeyedLines[] = []
  let bytes = 0
  do {
    bytes = 0
    for await (const batch of source.read()) {
      for (const line of batch.lines) bytes += line.length
      if (bytes < BATCH_BYTES) kept.push(batch)
      yield batch
    }
    if (bytes >= BATCH_BYTES) kept.length = 0
  } while (bytes >= BATCH_BYTES)
  if (bytes === 0) throw new Error(`${source.description} has been emptied.`)
  const many = Array.from({ length: Math.ceil(BATCH_BYTES / bytes) }, () => kept).flat()
  const keys = kept[0]?.keys ? many.flatMap((batch) => batch.keys ?? []) : null
  const repeated = { lines: many.flatMap(({ lines }) => lines), keys }
  for (;;) yield repeated
}
