import type { Analysis } from '../analysis/analyse-run.ts'
import type { Recommendation } from '../analysis/recommendation.ts'
import { candidateName, describeGoal } from './goal-sections.ts'
import type { Dot, Guide, Plot } from './plot.ts'
import { samplesPerSecond } from './result-table.ts'

const MOST_LABELLED = 12

/** Cost against performance. The front is the settings that no other beats in both. */
export function frontPlots(recommendation: Recommendation, analysis: Analysis): Plot[] {
  const { goal, candidates, best } = recommendation
  const byMemory = goal.minimise === 'memory'
  const byLatency = candidates.every(({ result }) => result.point.settings.load === 'paced')
  const placed = candidates.flatMap((candidate) => {
    const { costs, result } = candidate
    const cost = byMemory ? costs.memory && costs.memory.value / 1e6 : costs.cpu?.value
    const rate = samplesPerSecond(result) ?? result.point.settings.rate ?? result.score.value
    const dot = byLatency ? { y: result.score.value, interval: result.score.interval } : { y: rate }
    return typeof cost === 'number' ? { candidate, x: cost, ...dot } : []
  })
  if (placed.length < 2) return []
  const slowness = ({ y }: { y: number }): number => (byLatency ? y : -y)
  const front: typeof placed = []
  for (const one of placed.toSorted((a, b) => a.x - b.x || slowness(a) - slowness(b))) {
    if (slowness(one) < slowness(front.at(-1) ?? { y: byLatency ? Number.POSITIVE_INFINITY : -1 })) front.push(one)
  }
  const groups = [
    { label: 'recommended', members: placed.filter(({ candidate }) => candidate === best) },
    {
      label: 'meets the goal',
      members: placed.filter(({ candidate }) => candidate !== best && candidate.state === 'met'),
    },
    { label: 'misses it, or unsure', members: placed.filter(({ candidate }) => candidate.state !== 'met') },
  ].filter(({ members }) => members.length > 0)
  const dotOf = (one: (typeof placed)[number]): Dot => {
    const isNamed = placed.length <= MOST_LABELLED || front.includes(one) || one.candidate === best
    const label = isNamed ? candidateName(one.candidate, recommendation, analysis) : undefined
    return { ...one, label }
  }
  const limit = byLatency ? goal.p99Ms : goal.rate
  const guides: Guide[] = limit === null ? [] : [{ axis: 'y', at: limit, label: 'goal' }]
  const heights = [...placed.map(({ y }) => y), ...guides.map(({ at }) => at)]
  const logarithmic = Math.min(...heights) > 0 && Math.max(...heights) > 10 * Math.min(...heights)
  const panel = {
    x: { title: byMemory ? 'Peak memory (MB)' : 'CPU time for a million samples (s)', fitted: true },
    y: { title: byLatency ? 'p99 latency (ms)' : 'Samples/s', logarithmic },
    traces: [
      ...groups.map(({ members }, series) => ({ series, look: 'dots' as const, dots: members.map(dotOf) })),
      { series: groups.length, look: 'line' as const, dots: front.map(({ x, y }) => ({ x, y })) },
    ],
    guides,
  }
  const notes = [
    front.length > 1
      ? 'The front joins the settings that no other beats on both axes, by their estimates.'
      : 'By their estimates, one setting beats all others on both axes, so there is no front.',
  ]
  if (byLatency) notes.push('Error bars are 95% intervals, cut at the frame.')
  const legend = [...groups.map(({ label }) => label), ...(front.length > 1 ? ['front'] : [])]
  return [
    {
      name: 'trade-off',
      title: 'The trade-off',
      subtitle: `Goal: ${describeGoal(goal)}`,
      legend,
      panels: [panel],
      notes,
    },
  ]
}
