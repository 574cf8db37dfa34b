import { loadKeys, valueAt } from './axes.ts'
import { isFaster } from './compare.ts'
import { type Contender, isContender, type PointResult } from './point-result.ts'
import { ALPHA } from './student.ts'

/** The points that met one and the same load. Each list of contenders starts with its fastest. */
export interface Contest {
  /** No point is detectably faster than any of these. If there is only one, and some are beaten, it is the winner. */
  unbeaten: Contender[]
  beaten: Contender[]
  /** They have a bad trial, or no trial. */
  unranked: PointResult[]
}

export interface Ranking {
  contests: Contest[]
  /** The pairs of points that the tests were corrected for. */
  comparisons: number
}

export function rank(results: readonly PointResult[]): Ranking {
  const groups = Map.groupBy(results, ({ point }) => loadKeys.map((key) => valueAt(point, key)).join())
  const fields = [...groups.values()].map((group) => ({
    contenders: group.filter(isContender).sort((a, b) => (a.metric.isTime ? 1 : -1) * (a.score.value - b.score.value)),
    unranked: group.filter((result) => !isContender(result)),
  }))
  // The data picks the leader, so every pair counts, and not only the leader's.
  const comparisons = fields.reduce((sum, { contenders: { length } }) => sum + (length * (length - 1)) / 2, 0)
  const contests = fields.map(({ contenders, unranked }) => {
    const beaten = new Set(
      contenders.filter(({ score }) => contenders.some((rival) => isFaster(rival.score, score, ALPHA / comparisons))),
    )
    return { unbeaten: contenders.filter((one) => !beaten.has(one)), beaten: [...beaten], unranked }
  })
  return { contests, comparisons }
}
