import { z } from 'zod'
import { messageOf } from '../model/errors.ts'
import { costs, type Goal, needsSchedule } from '../model/goal.ts'
import type { Scenario } from '../model/scenario.ts'
import { count, duration, formatCount, formatDuration, parseAmount, type Quantity } from '../model/units.ts'

type Refuse = (path: string[], message: string) => never

const amount = z.union([z.string(), z.number()])

export const goalSchema = z.strictObject({
  p99: amount.optional().describe('The highest p99 latency, such as 200ms'),
  rate: amount.optional().describe('The samples a second that the pipeline must keep up with'),
  maxReplay: amount.optional().describe('The most input that a crash may cause to be read again, such as 5s'),
  minimise: z
    .preprocess((value) => (typeof value === 'string' ? value.toLowerCase() : value), z.enum(costs))
    .optional()
    .describe('What decides among the settings that meet the goal: cpu by default'),
})

/** Refuses a goal that no trial of the scenario could judge, since a sweep may take hours. */
export function resolveGoal(
  written: z.output<typeof goalSchema>,
  { points }: Pick<Scenario, 'points'>,
  refuse: Refuse,
): Goal {
  const read = (key: 'p99' | 'rate' | 'maxReplay', quantity: Quantity): number | null => {
    const given = written[key]
    try {
      if (given === undefined) return null
      const value = parseAmount(given, quantity)
      if (value === 0) throw new Error(`"${given}" is out of range. Give more than 0.`)
      return value
    } catch (error) {
      return refuse(['goal', key], `goal.${key}: ${messageOf(error)}`)
    }
  }
  const goal = {
    p99Ms: read('p99', duration),
    rate: read('rate', count),
    maxReplayMs: read('maxReplay', duration),
    minimise: written.minimise ?? 'cpu',
  }
  if (goal.p99Ms === null && goal.rate === null && goal.maxReplayMs === null) {
    refuse(['goal'], 'a goal needs at least one of p99, rate and maxReplay.')
  }
  checkJudgeable(goal, points, (key, message) => refuse(['goal', key], `goal.${key}: ${message}`))
  return goal
}

function checkJudgeable(goal: Goal, points: Scenario['points'], refuse: (key: string, message: string) => never): void {
  const settings = points.map((point) => point.settings)
  const paced = `load: { rate: ${goal.rate ?? 50_000}, duration: 20s }`
  if (settings.every(({ load }) => load === 'replay' || load === 'backlog')) {
    const noSchedule = `a ${settings[0]?.load} load has no schedule to measure it against. Use ${paced}.`
    if (goal.p99Ms !== null) refuse('p99', noSchedule)
    if (goal.maxReplayMs !== null) refuse('maxReplay', noSchedule)
    if (goal.minimise === 'latency') refuse('minimise', noSchedule)
    return
  }
  const targets = settings.flatMap(({ searchP99Ms }) => searchP99Ms ?? [])
  const rates = [...new Set(settings.flatMap(({ rate }) => rate ?? []))]
  if (goal.rate === null && rates.length > 1) refuse('rate', 'the scenario sweeps the rate, so the goal must name one.')
  const highest = Math.max(0, ...rates)
  if (rates.length === 0 || highest < (goal.rate ?? 0)) {
    const hasUnpaced = settings.some(({ load }) => load === 'replay' || load === 'backlog')
    if (targets.length === 0 && (needsSchedule(goal) || !hasUnpaced)) {
      refuse('rate', `no trial offers over ${formatCount(highest)} samples a second. Use ${paced}.`)
    }
    if (goal.p99Ms !== null && targets.every((target) => target > (goal.p99Ms ?? 0))) {
      refuse('p99', `the search allows a higher latency. Give it the same target, ${formatDuration(goal.p99Ms)}.`)
    }
  }
  const longestMs = Math.max(...settings.map(({ durationMs }) => durationMs ?? 0))
  if (goal.maxReplayMs !== null && goal.maxReplayMs >= longestMs) {
    refuse('maxReplay', `a trial of ${formatDuration(longestMs)} cannot show a longer replay. Raise the duration.`)
  }
}
