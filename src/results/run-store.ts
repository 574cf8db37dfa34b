import { mkdir, open, readFile, rename, truncate, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { InputError, messageOf } from '../model/errors.ts'
import { RUN_FORMAT_VERSION, type Run, type StoredRun } from '../model/run.ts'
import { defaultSettings, type Settings, withoutInapplicable } from '../model/settings.ts'
import { notMeasured, type Trial, type TrialDetail } from '../model/trial.ts'

const runFile = (directory: string): string => join(directory, 'run.json')
const trialsFile = (directory: string): string => join(directory, 'trials.jsonl')
const detailFile = (directory: string, trialId: string): string => join(directory, 'trials', `${trialId}.json`)

// Keys may be added within a format version. One that a run lacks was at its default, or was not measured.
const withDefaults = (settings: Settings): Settings => ({
  ...withoutInapplicable({ ...defaultSettings, ...settings }),
  ...settings,
})

export async function readRun(directory: string): Promise<StoredRun> {
  const text = await readIfPresent(runFile(directory))
  if (!text) throw new InputError(`${directory} is not a stored run: it has no run.json.`)
  const run = parse<Run>(text.toString(), runFile(directory), ['formatVersion'])
  if (run.formatVersion !== RUN_FORMAT_VERSION) {
    throw new InputError(
      `${runFile(directory)} has format version ${run.formatVersion}, and this kappabench reads ` +
        `${RUN_FORMAT_VERSION}. Use the kappabench that wrote it, or a newer one.`,
    )
  }
  const lines = (await readWholeLines(directory)).toString().split('\n')
  const trials = lines.flatMap((line, index) =>
    line.trim() ? [parse<Trial>(line, `${trialsFile(directory)}:${index + 1}`, ['id', 'point', 'status'])] : [],
  )
  const { scenario } = run
  for (const holder of [...scenario.points, ...trials]) holder.settings = withDefaults(holder.settings)
  scenario.attach ??= {}
  scenario.fixed = withDefaults(scenario.fixed)
  return { directory, run, trials: trials.map((trial) => ({ ...notMeasured, ...trial })) }
}

export async function readTrialDetail(directory: string, trialId: string): Promise<TrialDetail> {
  const file = detailFile(directory, trialId)
  const text = await readIfPresent(file)
  if (!text) throw new InputError(`${file} is missing.`)
  const detail = parse<TrialDetail>(text.toString(), file, ['events'])
  return { ...detail, gauges: detail.gauges ?? null }
}

/** Replaces run.json in one step, so that a crash leaves the old file or the new one. */
export async function writeRun(directory: string, run: Run): Promise<void> {
  const draft = `${runFile(directory)}.draft`
  await writeFile(draft, `${JSON.stringify(run, null, 1)}\n`, { flush: true })
  await rename(draft, runFile(directory))
}

/** Cuts off the half line that a crash may have left, so that the next trial starts a line of its own. */
export async function openForTrials(directory: string): Promise<void> {
  await mkdir(join(directory, 'trials'), { recursive: true })
  await writeFile(trialsFile(directory), '', { flag: 'a' })
  await truncate(trialsFile(directory), (await readWholeLines(directory)).length)
}

/** The line goes last, since it is what makes the trial count as finished. */
export async function appendTrial(directory: string, trial: Trial, detail: TrialDetail): Promise<void> {
  await writeFile(detailFile(directory, trial.id), `${JSON.stringify(detail)}\n`, { flush: true })
  await using file = await open(trialsFile(directory), 'a')
  await file.appendFile(`${JSON.stringify(trial)}\n`)
  await file.datasync()
}

async function readWholeLines(directory: string): Promise<Buffer> {
  const bytes = (await readIfPresent(trialsFile(directory))) ?? Buffer.alloc(0)
  return bytes.subarray(0, bytes.lastIndexOf('\n') + 1)
}

async function readIfPresent(file: string): Promise<Buffer | undefined> {
  return readFile(file).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT' || error.code === 'ENOTDIR') return undefined
    throw error
  })
}

function parse<T>(text: string, where: string, keys: readonly (keyof T & string)[]): T {
  try {
    const value = JSON.parse(text)
    const missing = keys.find((key) => value?.[key] === undefined)
    if (missing) throw new Error(`it has no "${missing}"`)
    return value
  } catch (error) {
    throw new InputError(`${where} is damaged: ${messageOf(error)}`)
  }
}
