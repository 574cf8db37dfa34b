import { describePoint } from '../model/scenario.ts'
import { holdsRun } from '../results/run-folders.ts'
import { readRun } from '../results/run-store.ts'
import { DEFAULT_SCENARIO } from '../scenario/built-in.ts'
import type { LoadedScenario } from '../scenario/load-scenario.ts'
import { chooseRun, type RunChoice } from '../sweep/choose-run.ts'
import type { RunEvent } from '../sweep/events.ts'
import { runSweep } from '../sweep/run-sweep.ts'
import { describeFootprint } from '../trial/footprint.ts'
import { commandLine } from './command-line.ts'
import { exitCodes } from './exit-codes.ts'
import { interruptibly } from './interrupt.ts'
import { RunProgress, roughly } from './run-progress.ts'

export interface RunFlags extends RunChoice {
  dryRun?: boolean
}

export async function run(name: string | undefined, flags: RunFlags): Promise<void> {
  const { resume = false, dryRun = false } = flags
  const { loaded, directory } = await chooseRun(name, flags)
  const resuming = ` Finished trials are kept. To go on:\n  ${commandLine('run', '--resume', '--out', directory)}`
  const sweep = async (signal: AbortSignal): Promise<void> => {
    using progress = new RunProgress(loaded.scenario)
    const onEvent = (event: RunEvent): void => {
      progress.show(event)
      if (dryRun && event.type === 'planned') listTrials(loaded, event)
    }
    await runSweep(loaded, { directory, resume, dryRun, signal, onEvent })
  }
  await interruptibly(sweep, () => (holdsRun(directory) ? resuming : ''))
  if (dryRun || process.exitCode === exitCodes.interrupted) return
  const { showReport } = await import('./report.ts')
  const { goalMissed } = await showReport(directory)
  console.log(`Next:   ${nextCommand(loaded.scenario.name, directory, loaded.scenario.repeats)}`)
  const { trials } = await readRun(directory)
  if (trials.some(({ status }) => status === 'failed' || status === 'incorrect')) process.exitCode = exitCodes.failed
  else if (goalMissed) process.exitCode = exitCodes.gateNotMet
}

function listTrials({ scenario }: LoadedScenario, { trials, input }: RunEvent & { type: 'planned' }): void {
  for (const { id, point, repeat, estimateMs } of trials) {
    console.log(
      `${id.padEnd(14)} ${roughly(estimateMs).padStart(6)}  ${describePoint(scenario, point)}, repeat ${repeat}`,
    )
  }
  for (const line of describeFootprint(scenario, trials, input)) console.log(line)
  console.log(`Estimated time: ${roughly(trials.reduce((sum, { estimateMs }) => sum + estimateMs, 0))}`)
}

function nextCommand(scenarioName: string, directory: string, repeats: number): string {
  if (scenarioName === DEFAULT_SCENARIO)
    return `${commandLine('run', 'tuning', '--dry-run')}   (or "list", or "init" for a scenario of your own)`
  return `${commandLine('run', '--resume', '--out', directory, '--set', `repeats=${2 * repeats}`)}   (narrows the intervals)`
}
