import type { Analysis } from '../analysis/analyse-run.ts'
import { bottleneckAt } from '../analysis/bottleneck.ts'
import type { Bottleneck } from '../analysis/diagnosis.ts'
import type { Estimate } from '../analysis/estimate.ts'
import { faultCostOf, hasFault, meanOver } from '../analysis/fault-cost.ts'
import { nextSetting } from '../analysis/next-setting.ts'
import { type PointResult, trialsOf } from '../analysis/point-result.ts'
import { formatBracket } from '../analysis/search-result.ts'
import { formatEstimate } from '../analysis/wording.ts'
import { formatCount } from '../model/units.ts'
import { programInputOf } from '../workloads/program-inputs.ts'
import { html, type Markup, tableSection } from './markup.ts'
import { NOT_MEASURED, type TextTable } from './result-table.ts'
import { pointName } from './trial-sections.ts'

const countCell = (estimate: Estimate | null): string =>
  estimate ? formatEstimate(estimate, formatCount) : NOT_MEASURED

export function faultTable(analysis: Analysis): TextTable {
  const rows = analysis.results
    .filter((result) => hasFault(result) && trialsOf(result).length > 0)
    .map((result) => {
      const { recoveryMs, caughtUp, replayed, duplicated } = faultCostOf(result)
      const counts = trialsOf(result).flatMap((trial) => trial.rows ?? [])
      return [
        pointName(result, analysis),
        result.point.settings.fault,
        recoveryMs ? `${caughtUp ? '' : 'at least '}${formatEstimate(recoveryMs)}` : NOT_MEASURED,
        countCell(replayed),
        countCell(duplicated),
        counts.length > 0 ? formatCount(counts.reduce((sum, { lost, wrong }) => sum + lost + wrong, 0)) : NOT_MEASURED,
      ]
    })
  return { head: ['Point', 'Fault', 'Recovery (95%)', 'Replayed records', 'Duplicate rows', 'Lost or wrong'], rows }
}

function adviceAt({ kind }: Bottleneck, { point }: PointResult, { run }: Analysis): string {
  return nextSetting(kind, point.settings, !programInputOf(run.scenario))
}

function bottleneckTable(analysis: Analysis): TextTable {
  const rows = analysis.results.flatMap((result) => {
    const found = bottleneckAt(result, analysis.run.machine.cores)
    return found ? [[pointName(result, analysis), found.kind, found.evidence, adviceAt(found, result, analysis)]] : []
  })
  return { head: ['Point', 'Bottleneck', 'Evidence', 'Try next'], rows }
}

/** For the terminal, which has no room for evidence: the next step for each load's leading point. */
export function bottleneckSummary(analysis: Analysis): string[] {
  const leaders = analysis.contests.flatMap(({ unbeaten }) => unbeaten.slice(0, 1))
  return leaders.flatMap((result) => {
    const found = bottleneckAt(result, analysis.run.machine.cores)
    if (!found || found.kind === 'none' || found.kind === 'unclear') return []
    return `Bottleneck at ${pointName(result, analysis)}: ${found.kind}. ${found.evidence} Try: ${adviceAt(found, result, analysis)}.`
  })
}

function searchTable(analysis: Analysis): TextTable {
  const rows = analysis.results.flatMap((result) =>
    [...Map.groupBy(result.search?.probes ?? [], ({ repeat }) => repeat)].map(([repeat, probes]) => {
      const bracket = result.search?.brackets.find((one) => one.repeat === repeat)
      const steps = probes.map(({ settings, probe }) => `${formatCount(settings.rate ?? 0)} ${probe?.verdict}`)
      return [
        pointName(result, analysis),
        String(repeat),
        bracket ? formatBracket(bracket) : NOT_MEASURED,
        steps.join(' · '),
      ]
    }),
  )
  return { head: ['Point', 'Search', 'Bracket (samples/s)', 'Probes, in order'], rows }
}

function mechanismTable(analysis: Analysis): TextTable {
  const rows = analysis.results
    .filter((result) => trialsOf(result).some(({ mechanisms, rows }) => mechanisms || rows?.dead))
    .map((result) => [
      pointName(result, analysis),
      ...(['signals', 'copies', 'replacements'] as const).map((key) =>
        countCell(meanOver(result.sound, ({ mechanisms }) => mechanisms?.[key])),
      ),
      countCell(meanOver(result.sound, ({ rows }) => rows?.dead)),
    ])
  return { head: ['Point', 'Pressure signals', 'Rows copied aside', 'Switch-overs', 'Dead rows'], rows }
}

export function findingSections(analysis: Analysis): Markup {
  const means = 'Means for a trial, with 95% intervals.'
  const recovery =
    'Recovery runs from the fault until latency is back to normal or, with no schedule, until rows appear again.'
  return html`${tableSection('Faults', `${means} ${recovery} Lost and wrong rows are totals.`, faultTable(analysis))}
${tableSection('Searches', 'Each probe is a trial of its own, at the rate shown.', searchTable(analysis))}
${tableSection('Bottlenecks', 'A cause is named if it explains half of the time in most trials. The figures are from one of them.', bottleneckTable(analysis))}
${tableSection('Mechanisms', means, mechanismTable(analysis))}`
}
