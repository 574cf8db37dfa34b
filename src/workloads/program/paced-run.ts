import { once } from 'node:events'
import type { Readable, Writable } from 'node:stream'
import { DurationHistogram } from '../../model/histogram.ts'
import { LineSplitter } from '../../model/line-splitter.ts'
import { dueAfterMs, type Pace } from '../../model/load.ts'
import { TICK_MS } from '../../model/tick.ts'
import { nowMs, sleep, within } from '../../model/time.ts'
import type { Latency } from '../../model/trial.ts'
import type { DirectOrder } from '../../model/workload.ts'
import { nameOf, startDirectly, together } from './direct-process.ts'
import type { DirectSetUp } from './direct-run.ts'
import { fileLines } from './file-lines.ts'
import { markOf } from './output-lines.ts'
import { duesBy, instancesOf } from './shares.ts'

const PATIENCE_MS = 60_000

/** The latency of each row from a pipe to a pipe. */
export async function timeOnSchedule(
  { program, shares, referenceMs }: DirectSetUp,
  { load, headStartMs }: DirectOrder,
  pace: Pace,
  signal: AbortSignal,
): Promise<Latency | null> {
  const sent = shares.partitionOf.subarray(0, load.samples)
  const byInstance = duesBy(shares.parallelism, sent)
  const byPartition = duesBy(shares.partitions, sent)
  const latencies = DurationHistogram.empty()
  const startMs = nowMs() + headStartMs
  const dueMsOf = (due: number): number => startMs + dueAfterMs(due, pace)
  await together(instancesOf(shares), signal, async ({ instance, inputFile }, stop) => {
    const dues = byInstance[instance] as Uint32Array
    // Node's own pipes are sockets, which a program cannot open by name.
    await using process = startDirectly(program, 'cat | "$@" | cat', 'sh', 'pipe')
    const { stdin, stdout } = process.child as { stdin: Writable; stdout: Readable }
    const splitter = new LineSplitter()
    let printed = 0
    const dueOf = (line: string): number | undefined => {
      if (program.progress === 'line') return dues[printed++]
      const { partition, offset, row } = markOf(line, program)
      return row === null ? undefined : byPartition[partition]?.[Math.max(0, offset - 1)]
    }
    const time = (lines: readonly string[]): void => {
      const atMs = nowMs()
      for (const line of lines) {
        const due = dueOf(line)
        if (due && dueMsOf(due) - startMs >= (load.leadInMs ?? 0)) latencies.record(Math.max(0, atMs - dueMsOf(due)))
      }
    }
    const reading = (async (): Promise<void> => {
      for await (const text of stdout.setEncoding('latin1')) time(splitter.push(text))
      if (splitter.unfinished !== '') time([splitter.unfinished])
      if (program.progress === 'line' && printed !== dues.length)
        throw new Error(`Run directly, ${nameOf(program)} answered ${printed} of ${dues.length} lines.`)
    })()
    const ms = dueMsOf(load.samples) - nowMs() + 3 * referenceMs + PATIENCE_MS
    const work = Promise.all([feed(stdin, inputFile, dues, dueMsOf, stop), reading, process.ended])
    await within(work, { ms, failure: `Run directly, ${nameOf(program)} did not end`, signal: stop })
  })
  return latencies.summary()
}

/** Wakes as often as the source does, so that the schedule's own grain is no part of the difference. */
async function feed(
  stdin: Writable,
  file: string,
  dues: Uint32Array,
  dueMsOf: (due: number) => number,
  signal: AbortSignal,
): Promise<void> {
  let sent = 0
  for await (const batch of fileLines(file)) {
    const lines = batch.slice(0, dues.length - sent)
    for (let from = 0; from < lines.length;) {
      const waitMs = dueMsOf(dues[sent] as number) - nowMs()
      if (waitMs > 0) await sleep(Math.max(TICK_MS, waitMs), signal)
      const atMs = nowMs()
      let text = ''
      for (; from < lines.length && dueMsOf(dues[sent] as number) <= atMs; sent++) text += `${lines[from++]}\n`
      if (!stdin.write(text, 'latin1')) await once(stdin, 'drain', { signal })
    }
    if (sent === dues.length) break
  }
  stdin.end()
}
