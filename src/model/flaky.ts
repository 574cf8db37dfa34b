import { seededRandom } from './random.ts'
import type { Writer } from './sink.ts'
import { sleep } from './time.ts'

/**
 * Each write fails with this probability. Half of those fail at once, with nothing written. The others are written,
 * and fail after `timeoutMs` as if the answer had been lost.
 */
export interface Flaky {
  share: number
  seed: number
  timeoutMs: number
}

export function flakyWriter(writer: Writer, { share, seed, timeoutMs }: Flaky, name: string): Writer {
  const random = seededRandom(seed, 'flaky', name)
  return {
    async write(rows: Parameters<Writer['write']>[0], signal: AbortSignal): Promise<void> {
      const draw = random()
      if (draw < share / 2) throw new Error('flaky-sink refused the write')
      await writer.write(rows, signal)
      if (draw >= share) return
      await sleep(timeoutMs, signal)
      throw new Error('flaky-sink timed the write out')
    },
    [Symbol.asyncDispose]: () => writer[Symbol.asyncDispose](),
  }
}
