import { loadOf } from '../model/load.ts'
import type { PointPlan } from '../model/run.ts'
import type { Point } from '../model/scenario.ts'
import type { Settings } from '../model/settings.ts'
import { formatCount } from '../model/units.ts'
import { layoutKey, type Workload, type WorkloadFamily } from '../model/workload.ts'
import { type CommitSimulation, simulateCommits } from './commit-simulation.ts'
import { InputShelf, type Planning, type Shelved } from './input-shelf.ts'

export interface PlannedPoint extends Point, Shelved {
  plan: PointPlan
}

export interface SkippedPoint extends Point {
  plan: PointPlan & { skipped: string }
}

export function isRunnable(point: PlannedPoint | SkippedPoint): point is PlannedPoint {
  return point.plan.skipped === null
}

const NO_LIMIT: CommitSimulation = { leastLimit: 1, bursts: 1, samplesPerBurst: null }

/** Gives each point its workload and its input, and works out what it will do with them. */
export class Planner {
  private readonly shelf: InputShelf
  private readonly simulations = new Map<string, CommitSimulation>()

  constructor(
    private readonly workload: Workload | WorkloadFamily,
    planning: Planning,
  ) {
    this.shelf = new InputShelf(planning)
  }

  /** Their inputs last as long as the work directory does. */
  async planAll(points: readonly Point[]): Promise<(PlannedPoint | SkippedPoint)[]> {
    const planned = new Map<Point, PlannedPoint | SkippedPoint>()
    // The longest load goes first, since its reference may serve the others.
    for (const point of points.toSorted((a, b) => this.samplesOf(b.settings) - this.samplesOf(a.settings)))
      planned.set(point, await this.plan(point, true))
    return points.map((point) => planned.get(point) as PlannedPoint | SkippedPoint)
  }

  /** For one trial of a search. Its input may go when the next is planned. */
  async planProbe(point: Point): Promise<PlannedPoint> {
    const planned = await this.plan(point, false)
    if (isRunnable(planned)) return planned
    throw new Error(`A search cannot run: ${planned.plan.skipped}`)
  }

  private samplesOf(settings: Settings, lapSamples = this.workload.summary.samples): number {
    return loadOf({ ...settings, rate: settings.rate ?? settings.searchFromRate }, lapSamples).samples
  }

  private async plan(point: Point, isKept: boolean): Promise<PlannedPoint | SkippedPoint> {
    const { settings } = point
    const { workload, shelf } = this
    const isFamily = 'memberFor' in workload
    const skipped = isFamily && (workload.reasonToSkip(settings) ?? reasonToSkip(settings, 1))
    if (skipped) return { ...point, plan: { ...planOf(settings, this.samplesOf(settings), NO_LIMIT), skipped } }
    const shelved = await (isFamily
      ? shelf.exactly(workload, settings, this.samplesOf(settings), isKept)
      : shelf.lapOf(workload, settings))
    const { input } = shelved
    const samples = this.samplesOf(settings, input.samples)
    const limit = settings.maxUncommitted ?? Number.POSITIVE_INFINITY
    const key = `${layoutKey(settings)} ${samples} ${limit}`
    // Only in line mode does a program's reference say when each record is settled.
    const isFree = input.program && (input.program.progress !== 'line' || limit >= samples)
    const simulation = isFree ? NO_LIMIT : (this.simulations.get(key) ?? (await simulateCommits(input, samples, limit)))
    this.simulations.set(key, simulation)
    return { ...point, workload: shelved.workload, input, plan: planOf(settings, samples, simulation) }
  }
}

function planOf(
  settings: Settings,
  samples: number,
  { leastLimit, bursts, samplesPerBurst }: CommitSimulation,
): PointPlan {
  const { commitPeriodMs } = settings
  const skipped = reasonToSkip(settings, leastLimit)
  if (skipped || samplesPerBurst === null)
    return { skipped, samples, bursts: 1, commitFloorMs: null, ceilingRate: null }
  // The load starts at a random point of the cycle, so the first commit is half a period away on average.
  const commitFloorMs = (bursts - 1.5) * commitPeriodMs
  return { skipped, samples, bursts, commitFloorMs, ceilingRate: Math.round((samplesPerBurst * 1000) / commitPeriodMs) }
}

function reasonToSkip({ maxUncommitted, parallelism, partitions }: Settings, leastLimit: number): string | null {
  if (parallelism > partitions) {
    return `A parallelism of ${parallelism} needs as many partitions, and there ${partitions === 1 ? 'is 1' : `are ${partitions}`}.`
  }
  if (maxUncommitted === null || maxUncommitted >= leastLimit) return null
  return (
    `A limit of ${formatCount(maxUncommitted)} would stall: with this input's keys interleaved, ` +
    `a row needs up to ${formatCount(leastLimit)} records uncommitted at once.`
  )
}
