import type { Goal } from '../model/goal.ts'
import type { Trial } from '../model/trial.ts'
import { formatCount, formatDuration } from '../model/units.ts'
import { keepsUp } from './diagnosis.ts'
import { type Estimate, estimateMean } from './estimate.ts'
import { meanOver } from './fault-cost.ts'
import { formatRate } from './metric.ts'
import type { Contender } from './point-result.ts'
import { finishedSearches, formatBracket, isSustained, rateOf } from './search-result.ts'
import { counted, formatEstimate } from './wording.ts'

export interface Check {
  demand: 'p99' | 'rate' | 'maxReplay'
  /** It is `met` only if its whole 95% interval is on the right side. */
  state: 'met' | 'unsure' | 'missed'
  /** How many times too much or too little the figure is. At most 1 if the figure itself is good enough. */
  shortfall: number
  text: string
}

/** The trials that stand for a point at the goal's rate: in a search, the nearest sustained probe at or above it. */
export function trialsAtGoal({ search, sound }: Contender, { rate }: Goal): Trial[] {
  if (!search || rate === null) return sound
  return finishedSearches(search).flatMap((probes) => {
    const held = probes.filter(isSustained)
    return held.find((probe) => rateOf(probe) >= rate) ?? held.slice(-1)
  })
}

export function p99Of(result: Contender, goal: Goal): Estimate | null {
  if (result.timings) return result.timings.pipeline.latency && result.score
  return meanOver(trialsAtGoal(result, goal), ({ latencyMs }) => latencyMs?.p99)
}

/** `crashes` are trials of the same settings in which the processor was killed. */
export function checksOf(result: Contender, crashes: readonly Trial[], goal: Goal): Check[] {
  return [
    ...(goal.p99Ms === null ? [] : [latencyCheck(result, goal, goal.p99Ms)]),
    // A pipeline that is falling behind has no steady latency or replay, so this is asked even if the goal names no rate.
    ...(goal.rate === null && result.search ? [] : [rateCheck(result, goal.rate)]),
    ...(goal.maxReplayMs === null ? [] : [replayCheck(result, crashes, goal, goal.maxReplayMs)]),
  ]
}

function atMost({ value, interval }: Estimate, limit: number): Pick<Check, 'state' | 'shortfall'> {
  const isSure = interval !== null && interval.high <= limit
  return { state: value > limit ? 'missed' : isSure ? 'met' : 'unsure', shortfall: value / limit }
}

const unmeasured = (demand: Check['demand']): Check => ({
  demand,
  state: 'unsure',
  shortfall: 1,
  text: `${demand} not measured`,
})

function latencyCheck(result: Contender, goal: Goal, limitMs: number): Check {
  const p99 = p99Of(result, goal)
  if (!p99) return unmeasured('p99')
  // Probes are at different rates, so it is the search's target, which is no looser than the goal, that gives confidence.
  const probes = result.search ? trialsAtGoal(result, goal) : []
  const isSearched = probes.length > 1 && probes.every(isSustained)
  const text = `p99 ${formatEstimate(p99)}`
  return { demand: 'p99', ...atMost(p99, limitMs), ...(isSearched && { state: 'met' }), text }
}

function rateCheck(result: Contender, least: number | null): Check {
  const { point, plan, score, search, sound } = result
  const { rate: offered, load } = point.settings
  const wanted = offered ?? least ?? 0
  // A short trial can outrun the limit for a while, and no pipeline can for long.
  const ceiling = plan?.ceilingRate ?? Number.POSITIVE_INFINITY
  const check = (state: Check['state'], shortfall: number, text: string): Check => ({
    demand: 'rate',
    state,
    shortfall,
    text,
  })
  if (ceiling < wanted) return check('missed', wanted / ceiling, `its limit allows ${formatRate(ceiling)}`)

  if (load === 'paced') {
    const rate = `${formatCount(wanted)}/s`
    const behind = sound.filter((trial) => !keepsUp(trial))
    if (behind.length === 0) return check(sound.length > 1 ? 'met' : 'unsure', 1, `keeps up with ${rate}`)
    if (behind.every(({ warnings }) => warnings.includes('limited-by-source'))) {
      return check('unsure', 1, `the source could not offer ${rate}`)
    }
    const kept = Math.max(0.01, 1 - (meanOver(behind, ({ backlogGrowth }) => backlogGrowth)?.value ?? 0))
    return check('missed', 1 / kept, `falls behind ${rate} in ${behind.length} of ${counted(sound.length, 'trial')}`)
  }
  if (search?.span) {
    const { low, high } = search.span
    const isSure = Math.min(low, score.interval?.low ?? 0) >= wanted
    const state = isSure ? 'met' : (high ?? wanted) >= wanted ? 'unsure' : 'missed'
    return check(state, wanted / Math.max(1, score.value), `sustains ${formatBracket(search.span)}/s`)
  }
  const samples = sound[0]?.samples ?? 0
  const { state, shortfall } = atMost(score, (1000 * samples) / wanted)
  return check(state, shortfall, `processes ${formatRate((1000 * samples) / score.value)}`)
}

/** A crash replays what was uncommitted at that moment, so the worst moment counts and not the mean. */
function replayCheck(result: Contender, crashes: readonly Trial[], goal: Goal, limitMs: number): Check {
  const { fault, commitPeriodMs } = result.point.settings
  const replays = crashes.flatMap(({ replayed, records, samples, settings: { rate } }) =>
    replayed !== null && records && samples && rate ? (1000 * replayed * samples) / records / rate : [],
  )
  // While a processor is dead, records go uncommitted that it has not read either.
  const seen =
    fault === 'kill-processor' ? replays : trialsAtGoal(result, goal).flatMap(({ waits }) => waits?.uncommittedMs ?? [])
  if (seen.length === 0) return unmeasured('maxReplay')
  // A trial that is shorter than the commit period cannot show all of it.
  const worstMs = Math.max(commitPeriodMs, ...seen, ...replays)
  const text = `a crash replays up to ${formatDuration(worstMs)}`
  return { demand: 'maxReplay', ...atMost({ value: worstMs, interval: estimateMean(seen).interval }, limitMs), text }
}
