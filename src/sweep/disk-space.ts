import { statfs } from 'node:fs/promises'
import type { Attach } from '../model/attach.ts'
import { InputError } from '../model/errors.ts'
import { cutOffAfterMs, loadOf } from '../model/load.ts'
import type { Point } from '../model/scenario.ts'
import { formatBytes } from '../model/units.ts'
import { type InputSummary, layoutKey } from '../model/workload.ts'
import { warmUpFor } from '../trial/warm-up.ts'

const SERVERS_BYTES = 1e9
/** More than one source can send, so it bounds what an impossible rate writes before it is cut off. */
const SOURCE_BYTES_PER_MS = 1e6

/** One input file for each layout, the largest trial's topic, and the servers' own files. */
export function bytesNeeded(points: readonly Point[], input: InputSummary, attach: Attach = {}): number {
  const layouts = new Set(points.map(({ settings }) => layoutKey(settings))).size
  const topicBytes = points.flatMap(({ settings }) => {
    const copies = attach.kafka ? 0 : (settings.replicationFactor ?? Math.min(3, settings.brokers))
    return [loadOf(settings, input.samples), warmUpFor(settings, 0).load].map(({ samples, rate }) => {
      const bytes = (samples * input.bytes) / input.samples
      return copies * (rate ? Math.min(bytes, cutOffAfterMs(samples, rate) * SOURCE_BYTES_PER_MS) : bytes)
    })
  })
  return layouts * input.bytes + Math.max(...topicBytes) + SERVERS_BYTES
}

export async function freeBytes(directory: string): Promise<number> {
  const { bavail, bsize } = await statfs(directory)
  return bavail * bsize
}

export async function requireSpace(directory: string, needed: number): Promise<void> {
  const free = await freeBytes(directory)
  if (free >= needed) return
  throw new InputError(
    `This run needs about ${formatBytes(Math.round(needed))} of disk, and ${directory} has ${formatBytes(free)} free. ` +
      'Use a smaller input, or set KAPPABENCH_CACHE to a folder on a larger disk.',
  )
}
