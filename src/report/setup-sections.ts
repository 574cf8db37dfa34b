import type { Analysis } from '../analysis/analyse-run.ts'
import { attachedIn, counted, describeInput, describeMachine, describeRuntime, listed } from '../analysis/wording.ts'
import type { Run } from '../model/run.ts'
import { declarations } from '../model/settings.ts'
import { formatCount } from '../model/units.ts'
import { folded, html, type Markup, table, tableSection } from './markup.ts'
import { NOT_MEASURED, type TextTable } from './result-table.ts'
import { pointName } from './trial-sections.ts'

const localModes: Readonly<Record<string, string>> = {
  storm: 'Storm ran as a LocalCluster',
  samza: 'Samza ran standalone',
}

/** What the figures can and cannot be taken for. */
export function scopeOf(run: Run): string {
  const processors = new Set(run.scenario.points.map(({ settings }) => settings.processor))
  const attached = attachedIn(run)
  const modes = [...processors].flatMap((processor) =>
    attached.includes(processor) ? [] : (localModes[processor] ?? []),
  )
  const shared = `shared ${counted(run.machine.cores, 'core')}, ${run.runtime === 'process' ? 'as processes' : 'with the servers in containers'}`
  const oneMachine =
    attached.length > 0
      ? `Attached, and so neither started nor metered: ${listed(attached)}. The rest ${shared}.`
      : `One-machine figures: the source, Kafka, the processor, the stores and the observer ${shared}.`
  return modes.length > 0 ? `${oneMachine} Local-mode figures: ${listed(modes)}, not on a cluster.` : oneMachine
}

export function setupSections(analysis: Analysis): Markup {
  const { run } = analysis
  const { repeats, warmUps, seed, jit } = run.scenario
  const versions = Object.entries(run.versions).map(([name, version]) => `${name} ${version}`)
  const facts = [
    ['Input', [describeInput(run), ...run.input.notes].join('\n')],
    ['Machine', describeMachine(run)],
    [
      'Runtime',
      `${describeRuntime(run)}${jit === 'quick' ? ', with the quick JIT, which leaves JVMs slower than they can be' : ''}`,
    ],
    ['Versions', versions.join(', ')],
    [
      'Trials',
      `${counted(repeats, 'repeat')}, after ${typeof warmUps === 'number' ? counted(warmUps, 'warm-up') : 'warm-ups that went on until their cost levelled off'}, with seed ${formatCount(seed)}`,
    ],
    ['Fixed settings', fixedSettings(analysis).join(', ')],
    ['Run', `${run.id}, started ${run.startedAt}`],
  ]
  const servers = Object.entries(run.servers)
  const durability = servers.flatMap(([name, server]) => (server.durability ? [[name, server.durability]] : []))
  const configured = servers.filter(([, { flags, settings }]) => flags.length + Object.keys(settings).length > 0)
  const serverDetails = configured.map(([name, { flags, settings }]) =>
    folded(`${name}: flags and settings as first started`, [
      html`<pre>${flags.join(' ')}</pre>`,
      Object.keys(settings).length > 0 ? table({ head: ['Setting', 'Value'], rows: Object.entries(settings) }) : '',
    ]),
  )
  const durabilityLead = 'Stores that promise less can answer sooner, so read their times with this in mind.'
  return html`<h2>Set-up</h2>${table({ head: ['What', 'This run'], rows: facts })}
${tableSection('Durability', durabilityLead, { head: ['Server', 'What an acknowledged write survives'], rows: durability })}
<h2>Native settings</h2>${serverDetails}${effectiveSettings(analysis)}`
}

function fixedSettings({ run, axes, varying }: Analysis): string[] {
  const { points } = run.scenario
  const keys = new Set([
    ...Object.values(declarations).map(({ key }) => key),
    ...Object.keys(points[0]?.settings ?? {}),
  ])
  return [...keys].flatMap((name) => {
    const axis = axes.of(name as Parameters<typeof axes.of>[0])
    const point = points.find((candidate) => axes.applies(candidate, axis.key))
    return point && !varying.includes(axis) ? axes.describe(point, [axis]) : []
  })
}

/** For each processor, what all its points shared, and then what differed. */
function effectiveSettings(analysis: Analysis): Markup[] {
  const entries = analysis.results.flatMap((result) => {
    const effective = analysis.run.effective[result.point.id]
    if (!effective) return []
    const pairs = Object.entries(effective).flatMap(([role, settings]) =>
      Object.entries(settings).map(([name, value]): [string, string] => [`${role}: ${name}`, value]),
    )
    return { result, settings: new Map(pairs) }
  })
  return [...Map.groupBy(entries, ({ result }) => result.point.settings.processor)].map(([processor, group]) => {
    const names = [...new Set(group.flatMap(({ settings }) => [...settings.keys()]))]
    const differing = names.filter((name) => new Set(group.map(({ settings }) => settings.get(name))).size > 1)
    const shared = [...group[0].settings].filter(([name]) => !differing.includes(name))
    const byPoint: TextTable = {
      head: ['Point', ...differing],
      rows: group.map(({ result, settings }) => [
        pointName(result, analysis),
        ...differing.map((name) => settings.get(name) ?? NOT_MEASURED),
      ]),
    }
    return folded(`${processor} and its source: effective settings`, [
      table({ head: ['Setting', 'At every point'], rows: shared }),
      differing.length > 0 ? table(byPoint) : '',
    ])
  })
}
