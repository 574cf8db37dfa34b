import { seededRandom } from './random.ts'
import { CANARY_SEQ } from './row.ts'
import type { Writer } from './sink.ts'
import { nowMs, sleep } from './time.ts'

/** What is wrong with each store. A 0 turns that trouble off. */
export interface Flaky {
  /**
   * Each write fails with this probability. Half of those fail at once, with nothing written. The others are written,
   * and fail after `timeoutMs` as if the answer had been lost.
   */
  share: number
  seed: number
  timeoutMs: number
  /** Writes wait their turn, and each takes as long as its rows need at this rate. */
  rowsPerSecond: number
  /** A write is refused whole if it holds a row whose seq is a multiple of this. */
  poisonEvery: number
}

export function flakyWriter(
  writer: Writer,
  { share, seed, timeoutMs, rowsPerSecond, poisonEvery }: Flaky,
  name: string,
): Writer {
  const random = seededRandom(seed, 'flaky', name)
  let freeAtMs = 0
  return {
    async write(rows: Parameters<Writer['write']>[0], signal: AbortSignal): Promise<void> {
      if (rowsPerSecond > 0) {
        freeAtMs = Math.max(freeAtMs, nowMs()) + (1000 * rows.length) / rowsPerSecond
        await sleep(freeAtMs - nowMs(), signal)
      }
      if (poisonEvery > 0 && rows.some(({ seq }) => seq !== CANARY_SEQ && seq % poisonEvery === 0))
        throw new Error('the write holds a poisonous row')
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
