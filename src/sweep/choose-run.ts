import { defaultRunFolder, latestRunFolder } from '../results/run-folders.ts'
import { readRun } from '../results/run-store.ts'
import { DEFAULT_SCENARIO } from '../scenario/built-in.ts'
import { type LoadedScenario, loadScenario, reloadScenario } from '../scenario/load-scenario.ts'

export interface RunChoice {
  /** Overrides, each written as `key=value`, or as `key=a,b` to sweep it. */
  set?: readonly string[]
  /** The run's folder. The default is a new one in results/local/. */
  out?: string
  /** Run only the trials that are missing from `out`, or from the latest run. */
  resume?: boolean
}

/** Finds the scenario and the folder that a user means. */
export async function chooseRun(
  name: string | undefined,
  { set = [], out, resume }: RunChoice,
): Promise<{ loaded: LoadedScenario; directory: string }> {
  if (resume && name === undefined) {
    const directory = out ?? (await latestRunFolder(undefined))
    return { loaded: reloadScenario((await readRun(directory)).run, directory, set), directory }
  }
  const loaded = await loadScenario(name ?? DEFAULT_SCENARIO, set)
  const { scenario } = loaded
  return {
    loaded,
    directory: out ?? (resume ? await latestRunFolder(scenario.name) : defaultRunFolder(scenario.name, new Date())),
  }
}
