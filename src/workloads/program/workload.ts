import { createHash } from 'node:crypto'
import { createReadStream, existsSync, statSync } from 'node:fs'
import { resolve } from 'node:path'
import { launchOf } from '../../adapter/launch.ts'
import { InputError } from '../../model/errors.ts'
import { packageFile } from '../../model/package-file.ts'
import type { Program } from '../../model/program.ts'
import type { Settings } from '../../model/settings.ts'
import { timesEachRow, type WorkloadFamily } from '../../model/workload.ts'
import type { WorkloadRequest } from '../workload-keys.ts'
import { type LinesKeys, type ProgramKeys, programSchema, tableOf } from './keys.ts'
import { type LineSource, summarise } from './line-source.ts'
import { openLinesInput } from './lines-input.ts'
import { makeMember } from './member.ts'
import { plugsInput } from './plugs.ts'

const SHIPPED_PROGRAM = /^programs\/[\w-]+\.\w+$/

/** Checks the input and that each command exists. The programs themselves run when a point is planned. */
export async function openProgramWorkload(
  request: WorkloadRequest,
  signal: AbortSignal,
  records?: LineSource,
): Promise<WorkloadFamily> {
  const keys = programSchema.parse(request.workload ?? {})
  const { progress, compare, separator } = keys
  const allSettings = request.points.map(({ settings }) => settings)
  const programs = [...new Map(allSettings.map((settings) => [settings.command, programOf(keys, settings)])).values()]
  for (const program of programs) launchOf(program)
  const table = tableOf(request.output ?? { line: 'text' })
  const source = await sourceOf(request.input, records)
  const lap = await summarise(source, signal)
  const summary = {
    ...lap,
    digest: await digestOf([lap.digest, keys.command, progress, compare, separator, table], programs),
    notes: [...lap.notes, ...notesOf(keys, allSettings)],
  }
  const keyOf = ({ command, partitions, parallelism }: Settings): string =>
    JSON.stringify([command, partitions, parallelism])
  const probed = new Set<string>()
  return {
    summary,
    servesPrefixes: progress === 'line',
    reasonToSkip: (settings) => reasonToSkip(settings, keys),
    keyOf,
    memberFor(order) {
      const probes = compare && !probed.has(keyOf(order.settings))
      probed.add(keyOf(order.settings))
      const program = programOf(keys, order.settings)
      return makeMember({ source, summary, program, table, separator, compare, probes }, order)
    },
  }
}

function sourceOf(
  input: LinesKeys & { model?: string },
  records: LineSource | undefined,
): Promise<LineSource> | LineSource {
  if (input.model) throw new InputError('model applies only to the cow workload. Remove it.')
  if (records) return records
  if (input.lines) return openLinesInput(input.lines, input)
  if (input.plugs) return plugsInput(input.plugs)
  throw new InputError('A program of your own needs its records, as in input: { lines: data.txt }.')
}

function programOf({ command: own, progress, directory: folder }: ProgramKeys, settings: Settings): Program {
  const written: string[] | undefined = settings.command ? JSON.parse(settings.command) : own
  if (!written) throw new InputError('This input needs a program, as in workload: { command: [awk, -f, mine.awk] }.')
  const directory = resolve(folder)
  // So that a copy of a built-in scenario works in any folder.
  const isShipped = (word: string): boolean =>
    SHIPPED_PROGRAM.test(word) && !existsSync(resolve(directory, word)) && existsSync(packageFile(word))
  return { command: written.map((word) => (isShipped(word) ? packageFile(word) : word)), progress, directory }
}

function reasonToSkip(settings: Settings, { progress }: ProgramKeys): string | null {
  const { processor, samplesPerRecord, fault, partitions, parallelism, scaling, rowWaitMs } = settings
  if (processor !== 'adapter')
    return `Only the adapter runs a program of your own: ${processor} runs the cow classifier.`
  if (rowWaitMs) return 'Only the cow classifier heeds rowWait.'
  if (progress === 'whole' && scaling === 'replace')
    return 'A "whole" program would start from the beginning at each switch-over, so its scaling must be fixed.'
  if (progress === 'whole' && fault === 'kill-processor' && partitions > parallelism) {
    return (
      'A "whole" program that reads several partitions meets them in another order after a crash, so its rows could ' +
      'be renumbered and not be judged. Make parallelism equal to partitions.'
    )
  }
  return samplesPerRecord > 1 ? "A program's records are single lines, so samplesPerRecord must be 1." : null
}

function notesOf({ command, progress, compare }: ProgramKeys, allSettings: readonly Settings[]): string[] {
  const isScheduled = allSettings.some(({ load }) => load === 'paced' || load === 'search')
  const isNamed = command && allSettings.some((settings) => !settings.command)
  return [
    `Program${isNamed ? `: ${command.join(' ')},` : ''} with progress: ${progress}.`,
    ...(compare ? [] : ['Its rows were counted, but not compared with a reference (compare: false).']),
    ...(isScheduled && !timesEachRow(progress)
      ? ['In this mode no row is tied to a record, so a trial has one latency: from its last record to its end.']
      : []),
  ]
}

/** It covers the files that a command names, so that a run is not resumed with another build. */
async function digestOf(facts: unknown, programs: readonly Program[]): Promise<string> {
  const hash = createHash('sha256').update(JSON.stringify(facts))
  const paths = programs.flatMap(({ command, directory = '.' }) => command.map((word) => resolve(directory, word)))
  for (const path of new Set(paths)) {
    if (!existsSync(path) || !statSync(path).isFile()) continue
    for await (const chunk of createReadStream(path)) hash.update(chunk)
  }
  return hash.digest('hex').slice(0, 16)
}
