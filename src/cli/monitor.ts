import { readFile } from 'node:fs/promises'
import { resolve } from 'node:path'
import type { FlowEvent } from '../flow/events.ts'
import { choice } from '../flow/values.ts'
import { InputError } from '../model/errors.ts'
import { storeNames } from '../model/sink.ts'
import { formatCount } from '../model/units.ts'
import { AnomalyPrinter } from '../monitor/anomaly-printer.ts'
import { loadMonitor } from '../monitor/monitor-file.ts'
import { replay } from '../monitor/replay.ts'
import { runAgent } from '../monitor/run-agent.ts'
import { type MonitorStatus, runMonitor } from '../monitor/run-monitor.ts'
import { programFile } from '../workloads/monitoring/program.ts'
import { interruptibly } from './interrupt.ts'
import { StatusLine } from './status-line.ts'

export function run(file: string | undefined): Promise<void> {
  return interruptibly(async (signal) => {
    const config = await loadMonitor(file)
    using line = new StatusLine()
    const warn = (message: string): void => line.log(message)
    await using printer = new AnomalyPrinter(console.log, warn)
    let isRunning = false
    const onStatus = (status: MonitorStatus): void => {
      if (!isRunning) line.log(`Monitoring ${config.host} into ${config.store} and ${config.archive}. Ctrl-C stops.`)
      isRunning = true
      if (!signal.aborted) void printer.look(status)
    }
    await runMonitor(config, { signal, onActivity: (text) => line.show(text), warn, onStatus })
  })
}

export function agent(file: string | undefined): Promise<void> {
  return interruptibly(async (signal) => {
    await runAgent(await loadMonitor(file), { signal, onActivity: console.error, warn: console.error })
  })
}

export interface ReplayFlags {
  archive?: string
  store?: string
  out?: string
}

export function replayArchive(file: string | undefined, flags: ReplayFlags): Promise<void> {
  return interruptibly(async (signal) => {
    const written = await loadMonitor(file)
    const { data: store, error } = choice(storeNames).safeParse(flags.store ?? written.store)
    if (!store) throw new InputError(`--store: ${error?.issues[0]?.message}`)
    const config = { ...written, store, archive: resolve(flags.archive ?? written.archive) }
    using line = new StatusLine()
    const onEvent = (event: FlowEvent): void => {
      if (event.type === 'activity') line.show(event.text)
      if (event.type === 'started') line.log('Replaying.')
      if (event.type === 'warning') line.log(event.message)
    }
    const options = { signal, onEvent, stdout: process.stdout }
    const { sources, table } = await replay(config, flags.out && resolve(flags.out), options)
    line.log(`Replayed ${formatCount(sources[0]?.records ?? 0)} events into the table ${table}.`)
  })
}

export async function printProgram(): Promise<void> {
  process.stdout.write(await readFile(programFile()))
}
