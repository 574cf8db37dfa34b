import { seededRandom, shuffled } from '../model/random.ts'
import type { Point, Scenario } from '../model/scenario.ts'
import { nativeSettingsOf, type Settings } from '../model/settings.ts'
import { storeNames } from '../model/sink.ts'
import type { Trial } from '../model/trial.ts'

const GOLDEN_STEP = (Math.sqrt(5) - 1) / 2

export interface TrialSpec<P extends Point = Point> {
  id: string
  point: P
  repeat: number
  commitPhase: number
}

/**
 * The trials still to run, in order. It is pure, and resuming is the same call with the stored trials.
 * Each round has every point once, in a seeded order of its own, so that drift picks no winner.
 */
export function missingTrials<P extends Point>(
  { seed, repeats }: Pick<Scenario, 'seed' | 'repeats'>,
  points: readonly P[],
  finished: readonly Pick<Trial, 'point' | 'repeat' | 'probe'>[],
): TrialSpec<P>[] {
  const done = new Set(finished.filter(endsItsSpec).map(({ point, repeat }) => `${point}-${repeat}`))
  const specs: TrialSpec<P>[] = []
  for (let repeat = 1; repeat <= repeats; repeat++) {
    // Phases spread evenly however many rounds there are. A round's points share one, since rounds are compared in pairs.
    const commitPhase = Math.floor(((seededRandom(seed, 'phase')() + repeat * GOLDEN_STEP) % 1) * 1000) / 1000
    const round = shuffled(points, seededRandom(seed, 'round', repeat))
    for (const point of together(round, serverKey).flatMap((group) => together(group, hostKey).flat())) {
      specs.push({ id: `${point.id}-${repeat}`, point, repeat, commitPhase })
    }
  }
  return specs.filter(({ id }) => !done.has(id))
}

/** A search goes on until a probe has its answer, or breaks. */
export function endsItsSpec({ probe }: Pick<Trial, 'probe'>): boolean {
  return !probe || probe.bracket !== null || probe.verdict === 'broken'
}

/** Points with the same key run on the same broker and stores. */
export function serverKey(settings: Settings): string {
  return JSON.stringify([
    settings.brokers,
    settings.replicationFactor,
    settings.brokerMemoryBytes,
    settings.brokerMillicores,
    storeNames.map((store) => nativeSettingsOf(settings, store)),
  ])
}

export function hostKey({ processorMemoryBytes, processorMillicores }: Settings): string {
  return `${processorMemoryBytes} ${processorMillicores}`
}

function together<P extends Point>(points: readonly P[], keyOf: (settings: Settings) => string): P[][] {
  return [...Map.groupBy(points, ({ settings }) => keyOf(settings)).values()]
}
