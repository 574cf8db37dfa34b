import { execFile } from 'node:child_process'
import { createWriteStream } from 'node:fs'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { promisify } from 'node:util'
import { packageFile } from '../dist/model/package-file.js'
import { formatBytes, formatCount } from '../dist/model/units.js'
import { createWorkDirectory } from '../dist/runtimes/cache.js'
import { paperSignals } from '../dist/workloads/cows/features.js'
import { FieldWriter } from '../dist/workloads/cows/field-writer.js'
import { syntheticHerd } from '../dist/workloads/cows/herd/synthetic-herd.js'
import { builtInModel, labelOf } from '../dist/workloads/cows/model.js'
import { MOST_COLUMN_BYTES, sensorColumns } from '../dist/workloads/cows/sample-format.js'

interface Recording {
  cows: number
  seconds: number
  isLabelled: boolean
}

interface Cost {
  cpuSeconds: number
  memoryBytes: number
}

/** Loaded first in each measured process, to print what it used. */
const costReporter = `data:text/javascript,process.on('exit', () => console.error(JSON.stringify(process.resourceUsage())))`

/** Papa Parse at its fastest: streaming in chunks, with the separator given, and no work on the rows. */
const papaparseAlone = `require('papaparse').parse(require('node:fs').createReadStream(process.argv[1], 'utf8'), {
  delimiter: ',', chunk() {}, complete() {},
})`

/** Times `classify` against the CSV library alone, as whole processes, on a day of one cow: 3.5 GB of Sensor Data. */
export async function benchCows(): Promise<void> {
  await using work = await createWorkDirectory()
  await compareOn(join(work.path, 'cow.csv'), { cows: 1, seconds: 86_400, isLabelled: false }, [['classify']])
}

/** Holding each animal out costs a fit, so the large case has many. */
export async function benchFitting(): Promise<void> {
  await using work = await createWorkDirectory()
  const model = join(work.path, 'model.json')
  const commands = [
    ['calibrate', '--features', 'all', '--out', model],
    ['calibrate', '--out', model],
    ['evaluate', '--model', model],
  ]
  for (const cows of [10, 100])
    await compareOn(join(work.path, 'herd.csv'), { cows, seconds: 200, isLabelled: true }, commands)
}

async function compareOn(file: string, herd: Recording, commands: readonly string[][]): Promise<void> {
  await pipeline(recordingOf(herd), createWriteStream(file))
  const alone = await costOf(['--eval', papaparseAlone, file])
  for (const command of commands) {
    const { cpuSeconds, memoryBytes } = await costOf([packageFile('dist/cli/main.js'), ...command, file])
    const name = command.join(' ').replace(/ --(out|model) .*/, '')
    console.log(
      `${name}, ${formatCount(100 * herd.cows * herd.seconds)} rows: ${(cpuSeconds / alone.cpuSeconds).toFixed(2)}× the CPU ` +
        `time of Papa Parse alone (${cpuSeconds.toFixed(1)} s against ${alone.cpuSeconds.toFixed(1)} s), ` +
        `in ${formatBytes(memoryBytes)}`,
    )
  }
}

/** Its windows are model-labelled, by the built-in model. */
function* recordingOf({ cows, seconds, isLabelled }: Recording): Generator<Buffer | string> {
  yield `${[...sensorColumns, ...(isLabelled ? ['animal', 'label'] : [])].join(',')}\n`
  for (const cow of syntheticHerd({ cows, seconds, seed: 1 }, paperSignals).animals()) {
    for (let second = 0; second < seconds; second++) {
      const size = cow.windowAt(second)?.size ?? 0
      const out = new FieldWriter(size * sensorColumns.length * MOST_COLUMN_BYTES)
      for (let place = 0; place < size; place++) {
        cow.writeColumns(out)
        out.bytes.write('\n', out.length - 1)
      }
      const rows = out.bytes.subarray(0, out.length)
      yield isLabelled ? String(rows).replaceAll('\n', `,${cow.key},${labelOf(builtInModel, cow.features())}\n`) : rows
    }
  }
}

async function costOf(args: readonly string[]): Promise<Cost> {
  const options = { cwd: packageFile(''), maxBuffer: Number.POSITIVE_INFINITY }
  const { stderr } = await promisify(execFile)(process.execPath, ['--import', costReporter, ...args], options)
  const usage: NodeJS.ResourceUsage = JSON.parse(stderr.trim().split('\n').at(-1) ?? '')
  return { cpuSeconds: (usage.userCPUTime + usage.systemCPUTime) / 1e6, memoryBytes: usage.maxRSS * 1024 }
}
