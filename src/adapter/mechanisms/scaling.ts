import type { MechanismTuning } from '../../model/mechanism-settings.ts'
import { nowMs, sleep } from '../../model/time.ts'
import type { Session } from '../session.ts'
import { DispersionRule, LateCounter } from './dispersion.ts'

const SAMPLES_PER_PERIOD = 10

/** Watches a session, and resolves with another number of instances once the rule asks for it. */
export async function awaitReplacement(
  { pumps, lanes, instances }: Pick<Session, 'pumps' | 'lanes' | 'instances'>,
  tuning: MechanismTuning,
  signal: AbortSignal,
): Promise<number> {
  const { scalingWindowMs, scalingTimeoutMs } = tuning
  const rule = new DispersionRule(tuning, instances.length, lanes.length)
  const counters = pumps.flatMap((pump) =>
    pump.lanes.map((lane) => ({ pump, lane, counter: new LateCounter(scalingTimeoutMs, lane.ledger.settled) })),
  )
  for (;;) {
    let late = 0
    for (const endMs = nowMs() + scalingWindowMs; nowMs() < endMs;) {
      await sleep(Math.min(scalingWindowMs, scalingTimeoutMs) / SAMPLES_PER_PERIOD, signal)
      const atMs = nowMs()
      for (const { pump, lane, counter } of counters)
        late += counter.sample(pump.endOf(lane), lane.ledger.settled, atMs)
    }
    const wanted = rule.afterWindow(late)
    if (wanted !== instances.length && lanes.some(({ hasEnded }) => !hasEnded)) return wanted
  }
}
