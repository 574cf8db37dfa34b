import { DeadlineError, messageOf, ProcessDied } from '../model/errors.ts'
import { dueAfterMs, paceOf } from '../model/load.ts'
import { storesOf } from '../model/settings.ts'
import { pollIntervalMs } from '../model/sink.ts'
import {
  isTimed,
  type Latency,
  notMeasured,
  type RowCounts,
  type Series,
  type Trial,
  type TrialDetail,
  type Warning,
} from '../model/trial.ts'
import type { Verdict } from '../observer/verdict.ts'
import { mechanismsOf, replayedOf } from './fault.ts'
import { backlogGrowthOf, latencyWindows } from './latency-trend.ts'
import type { Measurement } from './measure.ts'
import type { TrialPlan } from './trial-plan.ts'
import { noUsage } from './usage-meter.ts'

/** What a trial found, without what identifies it. */
export interface Outcome {
  result: Omit<Trial, 'id' | 'point' | 'settings' | 'repeat' | 'commitPhase' | 'overheadMs'>
  detail: Omit<TrialDetail, 'events'>
}

const tenths = (ms: number): number => Math.round(ms * 10) / 10

export function outcomeOfError(error: unknown): Outcome {
  const died = error instanceof ProcessDied ? error : undefined
  const unmeasured = { samples: null, records: null, processingMs: null, latencyMs: null, rows: null, rate: null }
  return {
    result: {
      status: died?.outOfMemory ? 'out-of-memory' : error instanceof DeadlineError ? 'stalled' : 'failed',
      reason: messageOf(error),
      exitCode: died?.exitCode ?? null,
      ...unmeasured,
      stores: {},
      warnings: [],
      latenessMs: null,
      resolutionMs: null,
      ...notMeasured,
      ...noUsage(),
    },
    detail: { latencyHistograms: {}, badRows: {}, firstRows: {}, series: null, gauges: null },
  }
}

export function outcomeOf(plan: TrialPlan, measurement: Measurement): Outcome {
  const { sent, audit, resolutionMs, usages } = measurement
  const { rate } = plan.load
  const kinds = storesOf(plan.settings)
  const byStore = <T>(values: readonly T[]): Record<string, T> =>
    Object.fromEntries(values.map((value, index) => [kinds[index], value]))
  const rows = sumOf(audit.verdicts)
  const judged = statusOf(rows, measurement, kinds)
  const { reason } = judged
  const status = judged.status === 'ok' && plan.input.program?.compare === false ? 'unchecked' : judged.status
  const stores = audit.stores.map(({ lastRowMs, latencyMs }, index) => ({
    processingMs: isTimed(status) && !rate ? tenths(lastRowMs) : null,
    latencyMs: isTimed(status) ? latencyMs : null,
    rows: (audit.verdicts[index] as Verdict).rows,
  }))
  const slowness = (store: { processingMs: number | null; latencyMs: Latency | null }): number =>
    store.processingMs ?? store.latencyMs?.p99 ?? 0
  const { processingMs, latencyMs } = stores.reduce((a, b) => (slowness(b) > slowness(a) ? b : a))
  // On a schedule, samples still waiting in part-filled records are not late, so progress is the last one due.
  const achieved = rate
    ? (sent.lastDue * 1000) / (sent.handedOverMs - sent.startMs)
    : (sent.samples * 1000) / (sent.acknowledgedMs - sent.startMs)
  const series = seriesOf(measurement)
  const isSteady = rate !== null && (plan.settings.shape ?? 'steady') === 'steady' && !measurement.disturbance
  return {
    result: {
      status,
      reason,
      exitCode: null,
      samples: sent.samples,
      records: sent.records,
      processingMs,
      latencyMs,
      rows,
      stores: byStore(stores),
      warnings: warningsOf(plan, measurement, processingMs),
      rate: { offered: rate, achieved: Math.round(achieved) },
      latenessMs: sent.latenessMs,
      resolutionMs: tenths(resolutionMs),
      ...notMeasured,
      backlogGrowth: isSteady && isTimed(status) ? backlogGrowthOf(latencyWindows(series, plan.settings)) : null,
      ...faultFigures(plan, measurement, isTimed(status)),
      mechanisms: mechanismsOf(measurement.progress, measurement.disturbance?.lastWords),
      waits: measurement.waits,
      ...usages,
    },
    detail: {
      latencyHistograms: rate ? byStore(audit.stores.map(({ histogram }) => histogram)) : {},
      badRows: byStore(audit.verdicts.map(({ badRows }) => badRows)),
      firstRows: byStore(audit.verdicts.map(({ firstRows }) => firstRows)),
      series,
      gauges: measurement.gauges,
    },
  }
}

function faultFigures(
  { settings, commitPhase }: TrialPlan,
  { disturbance, progress, audit, startMs }: Measurement,
  hasTimes: boolean,
): Partial<Pick<Trial, 'fault' | 'recoveryMs' | 'replayed'>> {
  if (settings.fault === 'none' && settings.scaling !== 'replace') return {}
  const replayed = hasTimes ? replayedOf(progress, disturbance?.lastWords) : null
  if (!disturbance) return { replayed }
  const { recovery } = audit
  const atMs = disturbance.atMs - startMs
  return {
    fault: {
      atMs: Math.round(atMs),
      undoneMs: Math.round(disturbance.undoneMs - startMs),
      commitPhase: Math.floor(((commitPhase + atMs / settings.commitPeriodMs) % 1) * 1000) / 1000,
      caughtUp: hasTimes && recovery?.caughtUp === true,
    },
    recoveryMs: hasTimes && recovery ? tenths(recovery.recoveryMs) : null,
    replayed,
  }
}

function sumOf(verdicts: readonly Verdict[]): RowCounts {
  const sum = (kind: keyof RowCounts): number => verdicts.reduce((total, { rows }) => total + rows[kind], 0)
  return {
    expected: sum('expected') / verdicts.length,
    lost: sum('lost'),
    duplicated: sum('duplicated'),
    wrong: sum('wrong'),
    dead: sum('dead'),
  }
}

function statusOf(
  rows: RowCounts,
  { audit, stall }: Measurement,
  kinds: readonly string[],
): Pick<Trial, 'status' | 'reason'> {
  const faults = audit.verdicts.flatMap(({ rows: counts, badRows }, index) =>
    (['lost', 'wrong'] as const)
      .filter((kind) => counts[kind] > 0)
      .map((kind) => {
        const ids = badRows[kind].slice(0, 5).map(({ partition, seq }) => `${partition}:${seq}`)
        return `${kinds[index]} has ${counts[kind]} ${kind} of ${counts.expected} rows (${ids.join(', ')}${counts[kind] > 5 ? ', …' : ''}).`
      }),
  )
  // A missing row is only late, unless its records were committed or it was visible and then vanished.
  const isIncorrect =
    rows.wrong > 0 || audit.verdicts.some(({ abandoned }) => abandoned > 0) || (rows.lost > 0 && !stall)
  if (isIncorrect) return { status: 'incorrect', reason: faults.join(' ') }
  if (stall) return { status: 'stalled', reason: [stall, ...faults].join(' ') }
  if (rows.dead === 0) return { status: 'ok', reason: null }
  // A store with no row has no time.
  const isAnyEmpty = audit.verdicts.some((verdict) => verdict.rows.dead >= verdict.rows.expected)
  const reason = `The dead-letter topic has ${rows.dead} of ${rows.expected * kinds.length} rows.`
  return { status: isAnyEmpty ? 'stalled' : 'partial', reason }
}

function warningsOf({ settings, load }: TrialPlan, measurement: Measurement, processingMs: number | null): Warning[] {
  const { sent, resolutionMs, usages, startMs, endMs } = measurement
  const pace = paceOf(load)
  const scheduledMs = pace ? dueAfterMs(sent.lastDue, pace) : 0
  const isSourceLimit = load.rate
    ? sent.handedOverMs - startMs > 1.03 * scheduledMs + 50 || (sent.latenessMs?.p50 ?? 0) > 50
    : settings.load === 'replay' && processingMs !== null && sent.acknowledgedMs - startMs > 0.9 * processingMs
  const isObserverBusy = (usages.cpuSeconds.observer ?? 0) * 1000 > 0.7 * (endMs - startMs) + 50
  const isObserverSlow = resolutionMs > 5 * pollIntervalMs(settings.partitions)
  const checks: [Warning, boolean][] = [
    // A source waits for a dead broker, and an observer for a paused store, through no fault of their own.
    ['limited-by-source', isSourceLimit && settings.fault !== 'kill-broker' && settings.fault !== 'pause-sink'],
    ['limited-by-observer', isObserverBusy || (isObserverSlow && settings.fault !== 'pause-sink')],
    ['too-short', processingMs !== null && processingMs < 10 * resolutionMs],
  ]
  return checks.filter(([, applies]) => applies).map(([warning]) => warning)
}

function seriesOf({ sent, audit, startMs }: Measurement): Series {
  const { stepMs, rows, worstLatencyMs } = audit.series
  const acknowledgedBy = (atMs: number): number =>
    Math.min(sent.records, sent.timeline.findLast(([ms]) => ms <= atMs)?.[1] ?? 0)
  let rowsSeen = 0
  const seen = rows.map((count) => {
    rowsSeen += count
    return Math.round((rowsSeen / sent.rows) * sent.samples)
  })
  // Acknowledgements are noted only now and then, and whatever was seen had been sent.
  const sentBy = seen.map((atLeast, bucket) =>
    Math.max(atLeast, Math.round((acknowledgedBy(startMs + (bucket + 1) * stepMs) / sent.records) * sent.samples)),
  )
  return { stepMs, sent: sentBy, seen, worstLatencyMs }
}
