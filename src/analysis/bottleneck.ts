import type { Trial } from '../model/trial.ts'
import { type Bottleneck, diagnose } from './diagnosis.ts'
import { hasFault } from './fault-cost.ts'
import type { PointResult } from './point-result.ts'
import { finishedSearches, isSustained, rateOf } from './search-result.ts'
import { counted, listed } from './wording.ts'

/** Just past its limit a pipeline still rests now and then, so a search's probe at this factor shows the cause better. */
const CLEAR_OVERLOAD = 1.2

/** Null for a point with no figures, and for one with a fault, whose waits are the fault's. */
export function bottleneckAt(result: PointResult, cores: number): Bottleneck | null {
  const { search, sound } = result
  if (sound.length === 0 || hasFault(result)) return null
  if (!search) return bottleneckOf(sound, cores)
  const overloaded = finishedSearches(search).flatMap((probes) => {
    const highest = Math.max(0, ...probes.filter(isSustained).map(rateOf))
    const above = probes.filter((probe) => rateOf(probe) > highest && probe.waits)
    return above.find((probe) => rateOf(probe) >= CLEAR_OVERLOAD * highest) ?? above.slice(-1)
  })
  const found = bottleneckOf(overloaded, cores)
  if (found.kind !== 'none') return found
  return { kind: 'unclear', evidence: 'Above the bracket it missed the latency target, with no backlog to show why.' }
}

/** What most of a point's trials agree on, with the evidence of one of them. */
export function bottleneckOf(trials: readonly Trial[], cores: number | null): Bottleneck {
  const findings = Map.groupBy(
    trials.map((trial) => diagnose(trial, cores)),
    ({ kind }) => kind,
  )
  const [commonest] = [...findings.values()].sort((a, b) => b.length - a.length)
  if (!commonest) return { kind: 'unclear', evidence: 'No trial ran to its end.' }
  if (commonest.length === trials.length) return commonest[0]
  if (commonest.length > trials.length / 2) {
    const { kind, evidence } = commonest[0]
    return { kind, evidence: `In ${commonest.length} of ${counted(trials.length, 'trial')}. ${evidence}` }
  }
  // On a machine that is nearly full, trials with one slowest stage fall on both sides of the mark.
  if (findings.has('cores')) return bottleneckOf(trials, null)
  const tally = [...findings].map(([kind, { length }]) => `${kind} in ${length}`)
  return { kind: 'unclear', evidence: `The trials disagree: ${listed(tally)}.` }
}
