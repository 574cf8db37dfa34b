import { type Attach, attachableNames, isUsedBy } from '../model/attach.ts'
import { type Cost, type Goal, needsSchedule } from '../model/goal.ts'
import type { Axis } from '../model/scenario.ts'
import { type Settings, storesOf } from '../model/settings.ts'
import type { Trial } from '../model/trial.ts'
import type { Analysis } from './analyse-run.ts'
import { loadKeys, valueAt } from './axes.ts'
import type { Estimate } from './estimate.ts'
import { hasFault, meanOver } from './fault-cost.ts'
import { type Check, checksOf, p99Of, trialsAtGoal } from './goal-checks.ts'
import { type Contender, isContender, type PointResult } from './point-result.ts'

/** One choice of settings, judged against the goal. */
export interface Candidate {
  result: Contender
  checks: Check[]
  state: Check['state']
  /** CPU seconds for a million samples, bytes, and p99 in milliseconds. */
  costs: Record<Cost, Estimate | null>
}

export interface Recommendation {
  goal: Goal
  /** The axes that are the user's to choose. The rest describe the load. */
  choices: Axis[]
  /** Those that meet the goal, cheapest first, and then the others, nearest first. */
  candidates: Candidate[]
  best: Candidate | null
  /** The choices that have a bad trial, or no trial that could judge the goal. */
  unjudged: number
}

/** The source and the observer are the harness's, and no part of what the user would run. */
const paidRoles = ['broker', 'processor', 'sink'] as const
const stateOrder: readonly Check['state'][] = ['met', 'unsure', 'missed']

export function recommend(goal: Goal, { run, results, varying }: Analysis): Recommendation {
  const choices = varying.filter(({ key }) => !loadKeys.includes(key) && key !== 'searchFromRate')
  const groups = [
    ...Map.groupBy(results, ({ point }) => JSON.stringify(choices.map(({ key }) => valueAt(point, key)))).values(),
  ]
  const judged = groups.flatMap((group) => candidateOf(group, goal) ?? [])
  const candidates = withComparableCosts(judged, run.scenario.attach)
  const costOf = ({ costs }: Candidate): number => costs[goal.minimise]?.value ?? Number.MAX_VALUE
  candidates.sort((a, b) => (a.state === 'met' && b.state === 'met' ? costOf(a) - costOf(b) : byNearness(a, b)))
  const best = candidates[0]?.state === 'met' ? candidates[0] : null
  return { goal, choices, candidates, best, unjudged: groups.length - candidates.length }
}

/** A part that is not metered would seem free beside another setting's own, so such a setting has no CPU or memory. */
function withComparableCosts(candidates: readonly Candidate[], attach: Attach): Candidate[] {
  const unmetered = candidates.map(({ result }) => unmeteredParts(result.point.settings, attach))
  const isShared = (part: string): boolean => unmetered.every((parts) => parts.includes(part))
  return candidates.map((candidate, index) =>
    unmetered[index]?.every(isShared)
      ? candidate
      : { ...candidate, costs: { ...candidate.costs, cpu: null, memory: null } },
  )
}

function unmeteredParts(settings: Settings, attach: Attach): string[] {
  const attached = attachableNames.filter((service) => attach[service] && isUsedBy(service, settings))
  // The stores have one figure between them, which is left out if it would be only a part.
  const stores = storesOf(settings).filter((store) => store !== 'kafka')
  return stores.some((store) => attach[store]) ? [...attached, ...stores] : attached
}

function byNearness(a: Candidate, b: Candidate): number {
  // A check that is met has nothing to make up.
  const distance = ({ checks }: Candidate): number =>
    checks.reduce((product, { state, shortfall }) => product * (state === 'met' ? 1 : shortfall), 1)
  return stateOrder.indexOf(a.state) - stateOrder.indexOf(b.state) || distance(a) - distance(b)
}

/** Takes the points of one choice, which differ in load or fault. If several can judge the goal, the worst counts. */
function candidateOf(group: readonly PointResult[], goal: Goal): Candidate | null {
  // A stall at some higher rate says nothing against it. A wrong row, or a fault that it did not survive, does.
  if (group.some((result) => result.bad.some(({ status }) => status === 'incorrect' || hasFault(result)))) return null
  const steady = group.some((result) => !hasFault(result)) ? group.filter((result) => !hasFault(result)) : group
  const judges = pointsThatJudge(steady, goal)
  if (!judges.every(isContender)) return null
  const crashes = group.flatMap(({ point, sound }) => (point.settings.fault === 'kill-processor' ? sound : []))
  const judged = judges.map((result): Candidate => {
    const checks = checksOf(result, crashes, goal)
    const state = stateOrder.findLast((one) => checks.some((check) => check.state === one)) ?? 'unsure'
    return { result, checks, state, costs: costsOf(result, goal) }
  })
  return judged.sort(byNearness).at(-1) ?? null
}

/** The nearest paced rate at or above the goal's; failing that a search; and for a goal of a rate alone, any load. */
function pointsThatJudge(results: readonly PointResult[], goal: Goal): PointResult[] {
  const rates = results.flatMap(({ point }) => point.settings.rate ?? [])
  const nearest = Math.min(...rates.filter((rate) => rate >= (goal.rate ?? 0)))
  const targets = results.flatMap(({ point }) => point.settings.searchP99Ms ?? [])
  const loosest = Math.max(...targets.filter((target) => target <= (goal.p99Ms ?? target)))
  const kinds = [
    results.filter(({ point }) => point.settings.rate === nearest),
    results.filter(({ point }) => point.settings.searchP99Ms === loosest),
    results.filter(({ point }) => point.settings.load === 'backlog' && !needsSchedule(goal)),
    results.filter(({ point }) => point.settings.load === 'replay' && !needsSchedule(goal)),
  ]
  return kinds.find(({ length }) => length > 0) ?? []
}

function costsOf(result: Contender, goal: Goal): Candidate['costs'] {
  const trials = trialsAtGoal(result, goal)
  const paid = (usage: Trial['cpuSeconds']): number | null =>
    usage.processor === null && usage.broker === null
      ? null
      : paidRoles.reduce((sum, role) => sum + (usage[role] ?? 0), 0)
  return {
    cpu: meanOver(trials, ({ cpuSeconds, samples }) => {
      const seconds = paid(cpuSeconds)
      return seconds === null || !samples ? null : (1e6 * seconds) / samples
    }),
    memory: meanOver(trials, ({ peakMemoryBytes }) => paid(peakMemoryBytes)),
    latency: p99Of(result, goal),
  }
}
