import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { InputError } from '../../model/errors.ts'
import type { Program } from '../../model/program.ts'
import { formatCount } from '../../model/units.ts'
import { nameOf, runToFile } from './direct-process.ts'
import { fileLines, firstLines } from './file-lines.ts'
import { outputLines, rowsAmong } from './output-lines.ts'
import type { Share, Shares } from './shares.ts'

const SAMPLE_RECORDS = 1000
const SAMPLE_BYTES = 4e6
const COMPARED_LINES = 1e6

export const FEED_FILE = 'cat "$0" | "$@"'

/**
 * Runs the program on the start of one share in several ways, and refuses what would make every trial `incorrect` or
 * lose records at a crash. It can prove a declaration wrong, but never right.
 */
export async function probe(program: Program, shares: Shares, directory: string, signal: AbortSignal): Promise<void> {
  const { progress } = program
  const share = shares.list[0] as Share
  const fitting = Math.ceil((SAMPLE_BYTES * share.records) / share.bytes)
  const size = Math.min(SAMPLE_RECORDS, fitting, progress === 'line' ? Math.ceil(share.records / 2) : share.records)
  const sample = await firstLines(fileLines(share.inputFile), size)
  const run = async (lines: readonly string[]): Promise<readonly string[]> => {
    const [path, outputFile] = [join(directory, 'probe-input'), join(directory, 'probe-output')]
    await writeFile(path, lines.map((line) => `${line}\n`).join(''), 'latin1')
    await runToFile(program, { script: FEED_FILE, path, outputFile, inputBytes: 0 }, signal)
    return rowsAmong(await firstLines(outputLines(outputFile, program), COMPARED_LINES), program)
  }
  const name = nameOf(program)
  const start = `the first ${formatCount(size)} records`
  const output = await run(sample).catch((error) => {
    // Only a whole input need make sense to such a program.
    if (progress !== 'whole' || !(error instanceof InputError)) throw error
  })
  if (!output) return
  const isAlike = (other: readonly string[]): boolean => isDeepStrictEqual(output.toSorted(), other.toSorted())
  const isPrefix = progress === 'line' && isAlike(await firstLines(outputLines(share.outputFile, program), size))
  if (!isPrefix && !isAlike(await run(sample))) {
    throw new InputError(
      `Run twice on ${start}, ${name} printed different lines. If its output varies, set workload.compare: false.`,
    )
  }
  if (progress === 'line' && !isPrefix) {
    throw new InputError(
      `progress: line promises that each output line answers its input line, but what ${name} prints for ${start} ` +
        'depends on the later ones. Use progress: whole.',
    )
  }
  if (progress === 'chunk' && size > 1) {
    const half = Math.floor(size / 2)
    if (isAlike([...(await run(sample.slice(0, half))), ...(await run(sample.slice(half)))])) return
    throw new InputError(
      `progress: chunk is for a program with no state, but ${name} prints other lines for ${start} when they come ` +
        'in two chunks. Use progress: whole.',
    )
  }
  const regrouped = byFallingPartition(sample, shares)
  if (isDeepStrictEqual(regrouped, sample) || isAlike(await run(regrouped))) return
  throw new InputError(
    `What ${name} prints depends on how its partitions are interleaved, which Kafka does not fix. Give input.key so ` +
      `that related records share a partition, or make parallelism (${shares.parallelism}) equal partitions (${shares.partitions}).`,
  )
}

/** Another order in which the first share's records could arrive. */
function byFallingPartition(sample: readonly string[], { list, partitionOf }: Shares): string[] {
  const partitions = partitionOf.filter((partition) => partition % list.length === 0)
  return [...sample.keys()]
    .sort((a, b) => (partitions[b] as number) - (partitions[a] as number))
    .map((at) => sample[at] as string)
}
