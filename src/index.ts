// The public API. Each function loads its own code, so that reading a run needs no chart or client library.
import type { StoredRun } from './model/run.ts'
import type { Report } from './report/write-report.ts'
import { readRun } from './results/run-store.ts'
import type { RunChoice } from './sweep/choose-run.ts'
import type { RunEvent } from './sweep/events.ts'

export { InputError } from './model/errors.ts'
export type { Run } from './model/run.ts'
export type { Settings } from './model/settings.ts'
export type { Trial } from './model/trial.ts'
export type { Report, RunEvent, StoredRun }
export { readRun }

export interface RunOptions extends RunChoice {
  /** Ends the run and its servers. Finished trials are kept. */
  signal?: AbortSignal
  onEvent?: (event: RunEvent) => void
}

/** Runs a scenario, given as a file or a built-in name, and stores it. A trial that fails is a result, and not an error. */
export async function runScenario(scenario?: string, options: RunOptions = {}): Promise<StoredRun> {
  const { resume = false, signal = new AbortController().signal, onEvent = (): void => {} } = options
  const [{ chooseRun }, { runSweep }] = await Promise.all([
    import('./sweep/choose-run.ts'),
    import('./sweep/run-sweep.ts'),
  ])
  const { loaded, directory } = await chooseRun(scenario, options)
  await runSweep(loaded, { directory, resume, dryRun: false, signal, onEvent }).catch((error) => {
    signal.throwIfAborted()
    throw error
  })
  return readRun(directory)
}

/** Writes the tables, charts and report.html of a stored run into its folder. Starts nothing. */
export async function renderReport(directory: string): Promise<Report> {
  return (await import('./report/write-report.ts')).writeReport(directory)
}
