import { execFileSync } from 'node:child_process'
import { cp, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { Bench } from 'tinybench'
import { packageFile } from '../dist/model/package-file.js'
import { nowMs } from '../dist/model/time.js'
import { readRun, writeRun } from '../dist/results/run-store.js'
import { createWorkDirectory } from '../dist/runtimes/cache.js'

const TRIALS = 10_000
const command = packageFile('dist/cli/main.js')

/** The commands that start no server. */
export async function benchCommands(): Promise<void> {
  const bench = new Bench({ iterations: 30 })
    .add('node', () => execFileSync(process.execPath, ['-e', '']))
    .add('--help', () => execFileSync(process.execPath, [command, '--help']))
  const [bare = 0, help = 0] = (await bench.run()).map(({ result }) => ('latency' in result ? result.latency.p50 : 0))
  console.log(
    `--help: ${Math.round(help)} ms against ${Math.round(bare)} ms for a bare node: ${(help / bare).toFixed(2)}×`,
  )

  await using work = await createWorkDirectory()
  const [small, large] = [join(work.path, 'small'), join(work.path, 'large')]
  await cp(packageFile('results/quick'), small, { recursive: true })
  await repeatQuickRun(large)
  for (const [size, run] of [
    ['the quick run', small],
    [`${TRIALS} trials`, large],
  ] as const) {
    const viaApi = (call: string): string[] => [
      '--input-type=module',
      '--eval',
      `await (await import(process.argv[1])).${call}(process.argv[2])`,
      packageFile('dist/index.js'),
      run,
    ]
    const calls = {
      report: [command, 'report', run],
      compare: [command, 'compare', run, run],
      'readRun()': viaApi('readRun'),
      'renderReport()': viaApi('renderReport'),
    }
    for (const [name, args] of Object.entries(calls)) {
      const startMs = nowMs()
      execFileSync(process.execPath, args)
      console.log(`${name} on ${size}: ${((nowMs() - startMs) / 1000).toFixed(2)} s`)
    }
  }
}

/** The published quick run, with its rounds repeated until there are enough trials. */
async function repeatQuickRun(directory: string): Promise<void> {
  const source = packageFile('results/quick')
  const { run, trials } = await readRun(source)
  const lines: string[] = []
  let repeats = 0
  for (let lap = 0; lines.length < TRIALS; lap++) {
    for (const trial of trials) {
      const repeat = lap * run.scenario.repeats + trial.repeat
      const id = `${trial.point}-${repeat}`
      await cp(join(source, 'trials', `${trial.id}.json`), join(directory, 'trials', `${id}.json`))
      lines.push(`${JSON.stringify({ ...trial, id, repeat })}\n`)
      repeats = Math.max(repeats, repeat)
    }
  }
  await writeFile(join(directory, 'trials.jsonl'), lines.slice(0, TRIALS))
  await writeRun(directory, { ...run, scenario: { ...run.scenario, repeats } })
}
