import { type Bracket, bracketOf, type Probe, SEARCH_PRECISION } from '../model/search.ts'
import type { Settings } from '../model/settings.ts'
import { WINDOWS } from '../trial/latency-trend.ts'

const LEAD_IN_MS = 2000
const MOST_LEAD_IN_FACTOR = 8
/** An overloaded probe lasts this many times its duration, at worst. */
const LARGEST_STEP = 3
/** A search gives up this far below its first rate. */
const LOWEST_SHARE = 1 / 16
/** A backlog that grows this fast is no accident, and tells how fast the pipeline can go. */
const CLEAR_GROWTH = 0.05
/** Two probes this far on either side of a good estimate end a search. */
const AIM = Math.sqrt(SEARCH_PRECISION) * 0.997

/** What a search needs to know of a finished probe. */
export interface Probed {
  repeat: number
  settings: Settings
  probe: Probe | null
}

interface Rung {
  rate: number
  /** Undefined while its probes disagree or are too few. */
  outcome: 'sustained' | Bracket['limit'] | undefined
  growth: number
}

/** The settings of a searched point's probe. */
export function probeSettings(point: Settings, rate: number, leadInMs = point.leadInMs ?? LEAD_IN_MS): Settings {
  const durationMs = Math.max(point.durationMs ?? 0, WINDOWS * point.commitPeriodMs)
  return { ...point, load: 'paced', shape: 'steady', rate, durationMs, leadInMs }
}

/**
 * The next probe of one search, or its answer. It is pure, and takes all the point's probes so far: a later search
 * starts where the last one ended, with the lead-in that it found to be needed.
 */
export function nextStep(
  point: Settings,
  repeat: number,
  probes: readonly Probed[],
): { settings: Settings } | { bracket: Bracket } {
  const firstLeadInMs = point.leadInMs ?? LEAD_IN_MS
  const mostLeadInMs = MOST_LEAD_IN_FACTOR * firstLeadInMs
  const needs = probes.map(({ settings, probe }) => (settings.leadInMs ?? 0) * (probe?.verdict === 'unsettled' ? 2 : 1))
  const leadInMs = Math.min(mostLeadInMs, Math.max(firstLeadInMs, ...needs))
  const probeAt = (rate: number): { settings: Settings } => ({
    settings: probeSettings(point, rounded(rate), leadInMs),
  })

  const own = probes.filter((probed) => probed.repeat === repeat)
  const rungs = [...Map.groupBy(own, ({ settings }) => settings.rate).values()].map((each) =>
    rungOf(each, mostLeadInMs),
  )
  const open = rungs.find(({ outcome }) => !outcome)
  if (open) return probeAt(open.rate)
  const firstRate = point.searchFromRate ?? 1
  const earlier = probes.findLast(({ probe }) => probe?.bracket?.low)?.probe?.bracket?.low
  if (rungs.length === 0) return probeAt(earlier ?? firstRate)

  const low = Math.max(0, ...rungs.flatMap(({ rate, outcome }) => (outcome === 'sustained' ? [rate] : [])))
  const failed = rungs.filter(({ outcome }) => outcome !== 'sustained').toSorted((a, b) => a.rate - b.rate)[0]
  const step = earlier ? Math.min(LARGEST_STEP, (AIM * AIM) ** (2 ** (rungs.length - 1))) : LARGEST_STEP
  if (!failed) return probeAt(Math.max(low + 1, low * step))
  const isNarrow = failed.rate <= Math.max(low + 1, low * SEARCH_PRECISION)
  if (isNarrow || (low === 0 && failed.rate <= firstRate * LOWEST_SHARE)) {
    return { bracket: bracketOf(low, failed.rate, failed.outcome as Bracket['limit']) }
  }
  const capacity = failed.rate * (1 - failed.growth)
  const isFresh = rungs.length - rungs.indexOf(failed) <= 2
  const aims = failed.growth >= CLEAR_GROWTH && isFresh ? [capacity / AIM, capacity * AIM] : []
  const aim = aims.find((rate) => rounded(rate) > low && rounded(rate) < failed.rate && rate >= failed.rate / 10)
  if (aim) return probeAt(aim)
  return probeAt(
    low > 0 ? Math.max(low + 1, Math.sqrt(low * failed.rate)) : Math.min(failed.rate - 1, failed.rate / step),
  )
}

/** One hiccup must not end a search too low, so a failure that is not clear goes to the best of three. */
function rungOf(probes: readonly Probed[], mostLeadInMs: number): Rung {
  const counted = probes.flatMap(({ probe, settings }) =>
    !probe || (probe.verdict === 'unsettled' && (settings.leadInMs ?? 0) < mostLeadInMs) ? [] : [probe],
  )
  const failures = counted.filter(({ verdict }) => verdict !== 'sustained')
  const failure = failures.at(-1)
  const rate = probes[0]?.settings.rate ?? 0
  const growth = failure?.growth ?? 0
  if (counted.length - failures.length > failures.length) return { rate, outcome: 'sustained', growth }
  const isClear = failure && failure.verdict !== 'latency' && (failure.growth ?? 1) >= CLEAR_GROWTH
  if (!failure || (failures.length < 2 && !isClear)) return { rate, outcome: undefined, growth }
  return {
    rate,
    outcome: failure.verdict === 'backlog' || failure.verdict === 'source' ? failure.verdict : 'latency',
    growth,
  }
}

const rounded = (rate: number): number => Math.max(1, Math.round(Number(rate.toPrecision(4))))
