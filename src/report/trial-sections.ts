import type { Analysis } from '../analysis/analyse-run.ts'
import { isSound, type PointResult, trialsOf } from '../analysis/point-result.ts'
import { meanCpuSeconds, peakMemoryBytes, roles } from '../analysis/usage.ts'
import { counted, listed } from '../analysis/wording.ts'
import { type Trial, type TrialDetail, type Warning, warningTexts } from '../model/trial.ts'
import { formatBytes, formatCount } from '../model/units.ts'
import { html, type Markup, tableSection } from './markup.ts'
import { NOT_MEASURED } from './result-table.ts'

const MOST_LISTED_TRIALS = 200
const rowFaults = ['lost', 'wrong', 'duplicated', 'dead'] as const

export function pointName({ point, metric }: PointResult, analysis: Analysis): string {
  return analysis.axes.describe(point, analysis.naming.get(metric) ?? [])
}

export async function verdictSection(analysis: Analysis): Promise<Markup> {
  const all = analysis.results.flatMap((result) => trialsOf(result).map((trial) => ({ result, trial })))
  const counts = all.flatMap(({ trial: { rows, status } }) => (rows && status !== 'unchecked' ? rows : []))
  const totals = rowFaults.map((fault) => `${formatCount(counts.reduce((sum, rows) => sum + rows[fault], 0))} ${fault}`)
  const notable = [
    ...all.filter(({ trial }) => !isSound(trial)),
    ...all.filter(({ trial }) => isSound(trial) && rowFaults.some((fault) => trial.rows?.[fault])),
  ]
  const rows = await Promise.all(
    notable.slice(0, MOST_LISTED_TRIALS).map(async ({ result, trial }) => {
      const exit = trial.exitCode === null ? [] : `Exit code ${trial.exitCode}.`
      const evidence = [trial.reason ?? [], exit, await badRowLines(trial, analysis.detailOf)].flat()
      return [trial.id, pointName(result, analysis), trial.status, evidence.join('\n')]
    }),
  )
  const unchecked = all.filter(({ trial }) => trial.status === 'unchecked').length
  const more = notable.length - rows.length
  const checked = `The rows of ${counted(counts.length, 'trial')} of ${formatCount(all.length)} were checked against the reference`
  const lead = `A row's id is partition:seq. A duplicate that equals the reference leaves a trial ok.${
    more > 0 ? ` trials.jsonl has ${formatCount(more)} more such trials.` : ''
  }`
  return html`<h2>Row checks</h2><p>${counts.length > 0 ? `${checked}: ${listed(totals)}.` : 'No rows were checked.'}
${unchecked > 0 ? `In ${counted(unchecked, 'unchecked trial')}, rows were counted and not compared.` : ''}</p>
${tableSection('Trials with bad or repeated rows', lead, { head: ['Trial', 'Point', 'Status', 'Evidence'], rows })}`
}

async function badRowLines(trial: Trial, detailOf: (trial: Trial) => Promise<TrialDetail>): Promise<string[]> {
  if (!rowFaults.some((fault) => trial.rows?.[fault])) return []
  const { badRows } = await detailOf(trial)
  return Object.entries(trial.stores).flatMap(([store, { rows }]) =>
    rowFaults
      .filter((fault) => rows[fault] > 0)
      .map((fault) => {
        const known = fault === 'dead' ? [] : (badRows[store as keyof typeof badRows]?.[fault] ?? [])
        const ids = known.map(({ partition, seq }) => `${partition}:${seq}`).join(', ')
        const shown = ids && ` (${ids}${known.length < rows[fault] ? ', …' : ''})`
        return `${store}: ${formatCount(rows[fault])} ${fault}${shown}`
      }),
  )
}

export function cautionSections(analysis: Analysis): Markup {
  const { results } = analysis
  const warned = (Object.keys(warningTexts) as Warning[]).flatMap((warning) => {
    const trials = results.flatMap(({ sound, bad }) =>
      [...sound, ...bad].filter((one) => one.warnings.includes(warning)),
    )
    return trials.length > 0 ? [[warning, formatCount(trials.length), warningTexts[warning]]] : []
  })
  const skipped = results.flatMap((result) =>
    result.plan?.skipped ? [[pointName(result, analysis), result.plan.skipped]] : [],
  )
  return html`${tableSection('Warnings', 'The table of results names the points that have each.', {
    head: ['Warning', 'Trials', 'Meaning'],
    rows: warned,
  })}${tableSection('Skipped points', 'These cannot work, so they were not run.', { head: ['Point', 'Reason'], rows: skipped })}`
}

export function usageSection(analysis: Analysis): Markup {
  const rows = analysis.results
    .filter(({ sound }) => sound.length > 0)
    .map((result) => {
      const memory = (role: Parameters<typeof peakMemoryBytes>[1]): string => {
        const bytes = peakMemoryBytes(result, role)
        return bytes === null ? NOT_MEASURED : formatBytes(Number(bytes.toPrecision(3)))
      }
      const cells = roles.map((role) => {
        const seconds = meanCpuSeconds(result, role)
        return seconds === null ? memory(role) : `${seconds.toFixed(2)} s · ${memory(role)}`
      })
      return [pointName(result, analysis), ...cells, memory('harness')]
    })
  const lead = "Each role's mean CPU time in a trial, and the peak memory of its process tree."
  return html`${tableSection('CPU and memory', lead, { head: ['Point', ...roles, 'harness'], rows })}`
}
