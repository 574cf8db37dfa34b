import { appendFile, mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Progress } from '../../model/program.ts'
import type { Settings } from '../../model/settings.ts'
import type { Dealt } from './deal.ts'

const FLUSH_BYTES = 4 * 2 ** 20

export type Sharing = Pick<Settings, 'partitions' | 'parallelism'>

/** What one run of the program reads. In `chunk` mode that is one partition, and otherwise all of an instance's. */
export interface Share {
  /** Its lowest. */
  partition: number
  instance: number
  /** Holds the shares of this instance, and nothing else. */
  folder: string
  inputFile: string
  outputFile: string
  records: number
  bytes: number
}

export interface Shares extends Sharing {
  /** Partition p is in the share at p modulo their number. */
  list: Share[]
  /** Of each record, in the order of sending. */
  partitionOf: Uint16Array
}

/** Writes to files exactly the bytes that the adapter will give the programs. */
export async function writeShares(
  records: AsyncIterable<Dealt>,
  order: Sharing & { samples: number; progress: Progress; directory: string },
  signal: AbortSignal,
): Promise<Shares> {
  const { partitions, parallelism, samples, progress, directory } = order
  const list = Array.from({ length: progress === 'chunk' ? partitions : parallelism }, (_, partition): Share => {
    const instance = partition % parallelism
    const folder = join(directory, `instance-${instance}`)
    const [inputFile, outputFile] = [join(folder, `${partition}`), join(directory, `output-${partition}`)]
    return { partition, instance, folder, inputFile, outputFile, records: 0, bytes: 0 }
  })
  for (const { folder, inputFile } of list) {
    await mkdir(folder, { recursive: true })
    await writeFile(inputFile, '')
  }
  const partitionOf = new Uint16Array(samples)
  const offsets = new Uint32Array(partitions)
  const texts = list.map(() => '')
  let held = 0
  let sent = 0
  for await (const dealt of records) {
    signal.throwIfAborted()
    for (const [at, partition] of dealt.partitions.entries()) {
      const offset = ++(offsets[partition] as number)
      const line = `${progress === 'marked' ? `${partition}:${offset}\t` : ''}${dealt.lines[at]}\n`
      const share = list[partition % list.length] as Share
      texts[share.partition] += line
      share.records++
      share.bytes += line.length
      held += line.length
      partitionOf[sent++] = partition
    }
    if (held < FLUSH_BYTES && sent < samples) continue
    for (const { inputFile, partition } of list) await appendFile(inputFile, texts[partition] as string, 'latin1')
    texts.fill('')
    held = 0
  }
  return { partitions, parallelism, list, partitionOf }
}

/** For each of `groups`, the places in the order of sending, from 1, of the records whose partition falls in it. */
export function duesBy(groups: number, partitionOf: Uint16Array): Uint32Array[] {
  const counts = new Uint32Array(groups)
  for (const partition of partitionOf) (counts[partition % groups] as number)++
  const dues = Array.from(counts, (count) => new Uint32Array(count))
  counts.fill(0)
  for (const [at, partition] of partitionOf.entries()) {
    const group = partition % groups
    ;(dues[group] as Uint32Array)[(counts[group] as number)++] = at + 1
  }
  return dues
}

/** Each instance's first share. */
export function instancesOf({ list, parallelism }: Shares): Share[] {
  return list.slice(0, parallelism)
}
