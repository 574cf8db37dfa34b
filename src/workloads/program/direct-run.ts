import { rm } from 'node:fs/promises'
import type { DirectRun } from '../../model/direct-run.ts'
import { messageOf } from '../../model/errors.ts'
import { paceOf } from '../../model/load.ts'
import type { Program } from '../../model/program.ts'
import { nowMs } from '../../model/time.ts'
import { type DirectOrder, timesEachRow } from '../../model/workload.ts'
import { type DirectProcess, runToFile, together } from './direct-process.ts'
import { timeOnSchedule } from './paced-run.ts'
import { duesBy, instancesOf, type Shares } from './shares.ts'

export interface DirectSetUp {
  program: Program
  shares: Shares
  referenceMs: number
}

/** A trial's pair: the same instances on the same records, after the same time to start, with nothing in between. */
export async function runDirectly(setUp: DirectSetUp, order: DirectOrder, signal: AbortSignal): Promise<DirectRun> {
  const headStartMs = Math.max(0, Math.round(order.headStartMs))
  const run: DirectRun = { processingMs: null, latencyMs: null, headStartMs, failure: null }
  const pace = paceOf(order.load)
  try {
    if (!pace)
      run.processingMs = Math.round(10 * (await timeAtFullSpeed(setUp, { ...order, headStartMs }, signal))) / 10
    else if (timesEachRow(setUp.program.progress))
      run.latencyMs = await timeOnSchedule(setUp, { ...order, headStartMs }, pace, signal)
  } catch (error) {
    signal.throwIfAborted()
    run.failure = messageOf(error)
  }
  return run
}

/** From files to files. Nothing makes the program flush, since that is part of what the adapter costs. */
async function timeAtFullSpeed(
  { program, shares }: DirectSetUp,
  { load, headStartMs }: DirectOrder,
  signal: AbortSignal,
): Promise<number> {
  const instances = instancesOf(shares)
  const inputBytes = shares.list.reduce((sum, { bytes }) => sum + bytes, 0)
  const started: DirectProcess[] = []
  let startMs = 0
  let gate: NodeJS.Timeout | undefined
  const onStart = (process: DirectProcess): void => {
    if (started.push(process) < instances.length) return
    gate = setTimeout(() => {
      startMs = nowMs()
      for (const { child } of started) child.stdin?.end()
    }, headStartMs)
  }
  const dues = duesBy(shares.parallelism, shares.partitionOf.subarray(0, load.samples))
  const ends = await together(instances, signal, async ({ instance, folder, outputFile: reference }, stop) => {
    const feeder = load.samples < shares.partitionOf.length ? `head -n ${dues[instance]?.length}` : 'cat'
    const script = `{ read -r _; exec ${feeder} "$0"/*; } | "$@"`
    const outputFile = `${reference}-again`
    const run = { script, path: folder, outputFile, inputBytes, onStart }
    return runToFile({ ...program, flush: false }, run, stop).finally(() => rm(outputFile, { force: true }))
  }).finally(() => clearTimeout(gate))
  return Math.max(...ends) - startMs
}
