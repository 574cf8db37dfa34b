import type { Scenario } from '../model/scenario.ts'
import type { Settings } from '../model/settings.ts'
import { processors } from '../processors/processors.ts'
import { hasDirectRun } from '../trial/bench.ts'
import type { Preparation } from './preparation.ts'
import { probeSettings } from './search.ts'

const HARNESS_MS = 300
const STORE_MS = 300
const USUAL_AUTO_WARM_UPS = 12
const FIRST_SEARCH_PROBES = 11
const LATER_SEARCH_PROBES = 5

/** Roughly how long a trial will take, with the starting and warming of servers that it brings about. */
export function estimateMs({ spec, starts, warmUps }: Preparation, wanted: Scenario['warmUps']): number {
  const { settings, plan, input } = spec.point
  let totalMs =
    settings.load === 'search'
      ? searchMs(settings, spec.repeat)
      : trialMs(settings, plan.samples, Math.max(plan.commitFloorMs ?? 0, input.program?.referenceMs ?? 0))
  if (input.program && hasDirectRun(settings)) totalMs += settings.durationMs ?? input.program.referenceMs
  for (const { startSeconds } of starts) totalMs += startSeconds * 1000
  for (const warmUp of warmUps.slice(0, wanted === 'auto' ? USUAL_AUTO_WARM_UPS : wanted))
    totalMs += trialMs(warmUp.settings, warmUp.load.samples, 0)
  return totalMs
}

function searchMs(settings: Settings, repeat: number): number {
  return (repeat === 1 ? FIRST_SEARCH_PROBES : LATER_SEARCH_PROBES) * trialMs(probeSettings(settings, 1), 0, 0)
}

function trialMs(
  { processor, sink, commitPeriodMs, durationMs, leadInMs }: Settings,
  samples: number,
  commitFloorMs: number,
): number {
  const { jobSeconds, samplesPerSecond, waitsForCommit } = processors[processor]
  const setUpMs =
    HARNESS_MS + jobSeconds * 1000 + (sink === 'kafka' ? 0 : STORE_MS) + (waitsForCommit ? commitPeriodMs : 0)
  return setUpMs + (leadInMs ?? 0) + Math.max(durationMs ?? (samples * 1000) / samplesPerSecond, commitFloorMs)
}

/** Corrects the estimate of what is left by how the finished part went, more so as that part grows. */
export function remainingMs(estimates: readonly number[], done: number, elapsedMs: number): number {
  const sum = (values: readonly number[]): number => values.reduce((total, ms) => total + ms, 0)
  const leftMs = sum(estimates.slice(done))
  const priorMs = leftMs / 10
  return leftMs === 0 ? 0 : (leftMs * (elapsedMs + priorMs)) / (sum(estimates.slice(0, done)) + priorMs)
}
