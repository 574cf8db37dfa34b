import { z } from 'zod'
import { messageOf } from '../model/errors.ts'
import type { ChartRequest, ClaimTest, ReportRequest, Selection } from '../model/report-request.ts'
import type { Axis, Scenario } from '../model/scenario.ts'
import type { SettingKey } from '../model/settings.ts'
import { goalSchema, resolveGoal } from './goal.ts'
import { emptyAxis, readSetting, readSettingName } from './setting-values.ts'

type Path = (string | number)[]
type Refuse = (path: Path, message: string) => never

const written = z.union([z.string(), z.number(), z.boolean()])
const selection = z
  .record(z.string(), z.union([written, z.array(written).min(1)]))
  .describe('Settings, each with a value or a list of values')
const setting = z.string().describe('The name of a setting')

const chart = z.strictObject({
  title: z.string().optional(),
  x: setting,
  series: z.union([setting, z.array(setting)]).optional(),
  where: selection.optional(),
})

const claim = z.strictObject({
  says: z.string().min(1),
  where: selection.optional(),
  faster: selection.optional(),
  slower: selection.optional(),
  than: selection.optional(),
  flat: setting.optional(),
  notFlat: setting.optional(),
  proportional: setting.optional(),
  notProportional: setting.optional(),
  within: z.union([z.string(), z.number()]).optional().describe('The margin, such as 10%'),
})

const paper = z.strictObject({
  citation: z.string(),
  versions: z.record(z.string(), z.string('write a version in quotes, or 2.10 would be read as 2.1')),
  machine: z.string(),
  input: z.string(),
  thresholds: z.string(),
  repeats: z.int().positive(),
  notes: z.array(z.string()).default([]),
})

export const reportShape = {
  charts: z.record(z.string(), chart).optional().describe('Charts, by the name of their files'),
  claims: z.array(claim).optional().describe('Statements for the report to test'),
  paper: paper.optional().describe('What a published experiment used, to set beside this run'),
  goal: goalSchema.optional().describe('What the pipeline must achieve. The report recommends a setting for it'),
}

type Document = z.output<z.ZodObject<typeof reportShape>>

const rankTests = ['faster', 'slower'] as const
const marginTests = {
  flat: { kind: 'flat', negated: false },
  notFlat: { kind: 'flat', negated: true },
  proportional: { kind: 'proportional', negated: false },
  notProportional: { kind: 'proportional', negated: true },
} as const
const testNames = [...rankTests, ...(Object.keys(marginTests) as (keyof typeof marginTests)[])]

/** It checks names and values, and not whether any point has them, since --set may have changed the sweep. */
export function resolveReportRequest(
  document: Document,
  { sweeps, points }: Pick<Scenario, 'sweeps' | 'points'>,
  refuse: Refuse,
): ReportRequest {
  return {
    charts: Object.entries(document.charts ?? {}).map(([name, one]) => chartOf(name, one, refuse)),
    claims: (document.claims ?? []).map((one, index) => ({
      says: one.says,
      where: selectionOf(one.where, ['claims', index, 'where'], refuse),
      test: testOf(one, sweeps.flat(), ['claims', index], refuse),
    })),
    paper: document.paper ?? null,
    ...(document.goal && { goal: resolveGoal(document.goal, { points }, refuse) }),
  }
}

function chartOf(name: string, { title, x, series = [], where }: z.output<typeof chart>, refuse: Refuse): ChartRequest {
  const path = ['charts', name]
  if (!/^[a-z0-9][a-z0-9_-]{0,63}$/.test(name)) {
    refuse(path, `"${name}" cannot name a chart's files. Use up to 64 lower-case letters, digits, - and _.`)
  }
  if (/^sweep-\d+$/.test(name)) refuse(path, `"${name}" is kept for the chart that a sweep gets by itself.`)
  const xKey = keyOf(x, [...path, 'x'], refuse)
  const seriesKeys = [series].flat().map((word) => keyOf(word, [...path, 'series'], refuse))
  if (new Set([xKey, ...seriesKeys]).size <= seriesKeys.length) {
    refuse([...path, 'series'], 'a setting can be on a chart only once, as x or as a series.')
  }
  return {
    name,
    title: title ?? null,
    x: xKey,
    series: seriesKeys,
    where: selectionOf(where, [...path, 'where'], refuse),
  }
}

function testOf(one: z.output<typeof claim>, axes: readonly Axis[], path: Path, refuse: Refuse): ClaimTest {
  const [name, second] = testNames.filter((candidate) => one[candidate] !== undefined)
  if (!name || second) refuse(path, `a claim needs exactly one of: ${testNames.join(', ')}.`)
  if (name === 'faster' || name === 'slower') {
    if (one.within !== undefined) refuse([...path, 'within'], `"${name}" takes no margin.`)
    const subject = selectionOf(one[name], [...path, name], refuse)
    if (subject.length === 0) refuse([...path, name], `"${name}" needs a setting, as in { processor: samza }.`)
    const than = one.than ? selectionOf(one.than, [...path, 'than'], refuse) : null
    const keysOf = (side: Selection): string => String(side.map(({ key }) => key).sort())
    if (than && keysOf(than) !== keysOf(subject)) {
      refuse([...path, 'than'], `"than" must name the same settings as "${name}". Put the others under "where".`)
    }
    return { kind: name, subject, than }
  }
  if (one.than) refuse([...path, 'than'], `"than" goes with "faster" or "slower", and not with "${name}".`)
  const along = keyOf(one[name] ?? '', [...path, name], refuse)
  const { kind, negated } = marginTests[name]
  const values = axes.flatMap((axis) => (axis.key === along ? axis.values : []))
  if (kind === 'proportional' && !values.every(({ value }) => typeof value === 'number' && value > 0)) {
    refuse([...path, name], `nothing can be in proportion to ${one[name]}, whose values are not all positive numbers.`)
  }
  const percent = Number(/^(\d+(?:\.\d+)?) ?%$/.exec(String(one.within))?.[1])
  if (!(percent > 0)) {
    refuse([...path, one.within === undefined ? name : 'within'], `"${name}" needs a margin, as in "within: 10%".`)
  }
  return { kind, negated, along, margin: percent / 100 }
}

function selectionOf(chosen: z.output<typeof selection> | undefined, path: Path, refuse: Refuse): Selection {
  return Object.entries(chosen ?? {}).map(([word, given]) =>
    orRefuse([...path, word], refuse, () => {
      const name = readSettingName(word)
      return { key: emptyAxis(name).key, values: [given].flat().map((value) => readSetting(name, value).value) }
    }),
  )
}

function keyOf(word: string, path: Path, refuse: Refuse): SettingKey {
  return orRefuse(path, refuse, () => emptyAxis(readSettingName(word)).key)
}

function orRefuse<T>(path: Path, refuse: Refuse, read: () => T): T {
  try {
    return read()
  } catch (error) {
    return refuse(path, messageOf(error))
  }
}
