import { createWriteStream } from 'node:fs'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import type { FlowSummary } from '../flow/events.ts'
import type { FlowOptions } from '../flow/flow-options.ts'
import { runFlow } from '../flow/run-flow.ts'
import { InputError } from '../model/errors.ts'
import { createWorkDirectory } from '../runtimes/cache.ts'
import { readBlocks, segmentsOf } from '../workloads/monitoring/archive.ts'
import type { MonitorConfig } from './monitor-file.ts'
import { flowOf } from './monitor-flow.ts'

/** Runs the archive through the program as a flow, into a table of its own, and copies that to the file or stdout. */
export async function replay(
  config: MonitorConfig,
  resultFile: string | undefined,
  options: FlowOptions,
): Promise<FlowSummary & { table: string }> {
  const { signal, onEvent } = options
  const files = await segmentsOf(config.archive)
  await using work = await createWorkDirectory()
  const events = createWriteStream(join(work.path, 'events.jsonl'))
  async function* lines(): AsyncIterable<Buffer> {
    const note = (message: string): void => onEvent({ type: 'warning', node: 'archive', message })
    for await (const block of readBlocks(files, note)) yield block.lines
  }
  await pipeline(lines, events, { signal })
  if (events.bytesWritten === 0) throw new InputError(`The archive ${config.archive} has no events.`)
  const table = `${config.table}_${new Date().toISOString().replace(/\D/g, '').slice(0, 14)}`
  return { ...(await runFlow(flowOf({ ...config, table }, String(events.path), resultFile), options)), table }
}
