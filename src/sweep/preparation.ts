import { fitLoad } from '../inputs/prepared-input.ts'
import type { Scenario } from '../model/scenario.ts'
import { processors } from '../processors/processors.ts'
import type { Server } from '../services/server.ts'
import { restartsServer } from '../trial/fault.ts'
import { serversFor } from '../trial/rig.ts'
import { MOST_AUTO, type WarmUp, warmUpFor } from '../trial/warm-up.ts'
import { hostKey, serverKey, type TrialSpec } from './order.ts'
import type { PlannedPoint } from './plan.ts'

/** What comes before a trial, if no server fails or is recycled. */
export interface Preparation {
  spec: TrialSpec<PlannedPoint>
  starts: Server[]
  /** `auto` may end before the last of these. */
  warmUps: WarmUp[]
}

export function preparationsOf(
  specs: readonly TrialSpec<PlannedPoint>[],
  { warmUps, attach }: Pick<Scenario, 'warmUps' | 'attach'>,
): Preparation[] {
  const running = new Map<string, string>()
  const warmed = new Set<string>()
  return specs.map((spec) => {
    const { settings, input } = spec.point
    const { host } = processors[settings.processor]
    const keyOf = (server: Server): string =>
      server === host ? hostKey(settings) : server.name === 'kafka' ? serverKey(settings) : ''
    const starts = serversFor(settings, attach).filter((server) => running.get(server.name) !== keyOf(server))
    for (const server of starts) {
      if (running.has(server.name)) warmed.clear()
      running.set(server.name, keyOf(server))
    }
    const stage = [settings.sink, settings.processor, settings.compression].join()
    const length = warmed.has(stage) ? 0 : warmUps === 'auto' ? MOST_AUTO : warmUps
    warmed.add(stage)
    if (restartsServer(settings)) warmed.clear()
    const planned = Array.from({ length }, (_, index) => warmUpFor(settings, index))
    return { spec, starts, warmUps: planned.map((warmUp) => ({ ...warmUp, load: fitLoad(warmUp.load, input) })) }
  })
}
