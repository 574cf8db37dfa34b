import { describePoint, type Scenario } from '../model/scenario.ts'
import { type Trial, warningTexts } from '../model/trial.ts'
import { defaultRunFolder } from '../results/run-folders.ts'
import { readRun } from '../results/run-store.ts'
import { parseScenario } from '../scenario/load-scenario.ts'
import type { RunEvent } from '../sweep/events.ts'
import { endsItsSpec } from '../sweep/order.ts'
import { runSweep } from '../sweep/run-sweep.ts'
import type { JobOrder, Tell } from './job-messages.ts'
import type { SweepProgress, TrialSample } from './protocol.ts'
import { unplannedSweep } from './unstarted.ts'

export async function run({ text, file, resume }: JobOrder, tell: Tell, signal: AbortSignal): Promise<void> {
  const loaded = parseScenario(text, file)
  const { scenario } = loaded
  const directory = resume ?? defaultRunFolder(scenario.name, new Date())
  const progress: SweepProgress = { ...unplannedSweep(), directory: resume }
  let estimateMs = 0

  function count(trial: Trial): void {
    if (endsItsSpec(trial)) progress.done++
    progress.statuses[trial.status] = (progress.statuses[trial.status] ?? 0) + 1
    tell({ sample: sampleOf(trial, scenario) })
  }

  function onEvent(event: RunEvent): void {
    if (event.type === 'activity') tell({ activity: event.text })
    if (event.type === 'planned') {
      progress.total = event.finishedBefore + event.trials.length
      estimateMs = event.trials.reduce((sum, trial) => sum + trial.estimateMs, 0)
      for (const note of [`Input: ${event.input.description}`, ...event.input.notes]) tell({ note })
      for (const { point, reason } of event.skipped)
        tell({ note: `Skipped ${describePoint(scenario, point)}. ${reason}` })
    }
    if (event.type === 'stored') Object.assign(progress, { directory, expectedEndMs: Date.now() + estimateMs })
    if (event.type === 'trial-started')
      progress.current = `${describePoint(scenario, event.spec.point)}, repeat ${event.spec.repeat}`
    if (event.type === 'trial-measuring') tell({ activity: '' })
    if (event.type === 'probe-finished') count(event.trial)
    if (event.type === 'trial-finished') {
      if (!event.trial.probe) count(event.trial)
      Object.assign(progress, { current: null, expectedEndMs: Date.now() + event.remainingMs })
    }
    tell({ progress })
  }

  if (resume) (await readRun(resume)).trials.forEach(count)
  try {
    await runSweep(loaded, { directory, resume: resume !== null, dryRun: false, signal, onEvent })
  } finally {
    // The trials of a sweep that was stopped or broke are worth reading too.
    if (Object.keys(progress.statuses).length > 0) {
      tell({ activity: 'Writing the report' })
      const { answer } = await (await import('../report/write-report.ts')).writeReport(directory)
      tell({ progress: { ...progress, current: null, answer } })
    }
  }
}

function sampleOf(trial: Trial, scenario: Scenario): TrialSample {
  const { id, repeat, status, reason, processingMs, latencyMs, recoveryMs, probe, settings } = trial
  const index = scenario.points.findIndex((point) => point.id === trial.point)
  const point = scenario.points[index]
  return {
    id,
    point: index,
    label: point ? describePoint(scenario, point) : trial.point,
    repeat,
    status,
    reason,
    warnings: trial.warnings.map((warning) => warningTexts[warning]),
    processingMs,
    p99Ms: latencyMs?.p99 ?? null,
    // If the pipeline never caught up, this is only a lower bound, which the report can mark and a dot cannot.
    recoveryMs: trial.fault?.caughtUp ? recoveryMs : null,
    probe: probe && settings.rate ? { rate: settings.rate, sustained: probe.verdict === 'sustained' } : null,
  }
}
