import type { Axis } from '../model/scenario.ts'
import type { SettingKey } from '../model/settings.ts'
import type { Analysis } from './analyse-run.ts'
import { describeInput, describeMachine, describeRuntime } from './wording.ts'

/** Something other than the swept axes in which two runs differ. Null is a fact that a run lacks. */
export interface Difference {
  kind: 'setting' | 'machine' | 'version' | 'input' | 'method'
  name: string
  base: string | null
  new: string | null
}

interface Fact extends Pick<Difference, 'kind' | 'name'> {
  text: string
  /** What is compared, where one value can be written in several ways. */
  identity?: unknown
}

export function differencesBetween(base: Analysis, fresh: Analysis, swept: readonly Axis[]): Difference[] {
  const [before, after] = [factsOf(base, swept), factsOf(fresh, swept)]
  return [...new Map([...before, ...after])].flatMap(([id, { kind, name }]) => {
    const [old, now] = [before.get(id), after.get(id)]
    const isSame = (old?.identity ?? old?.text) === (now?.identity ?? now?.text)
    return isSame ? [] : { kind, name, base: old?.text ?? null, new: now?.text ?? null }
  })
}

function factsOf({ run, axes }: Analysis, swept: readonly Axis[]): Map<string, Fact> {
  const { points, warmUps, jit } = run.scenario
  const keys = new Set(points.flatMap(({ settings }) => Object.keys(settings) as SettingKey[]))
  const settings = [...keys].flatMap((key): Fact[] => {
    const point = points.find((candidate) => axes.applies(candidate, key))
    if (!point || swept.some((axis) => axis.key === key)) return []
    return [{ kind: 'setting', name: axes.of(key).name, text: axes.labelAt(point, key), identity: point.settings[key] }]
  })
  const facts: Fact[] = [
    ...settings,
    { kind: 'input', name: 'input', text: `${describeInput(run)} (digest ${run.input.digest.slice(0, 8)})` },
    { kind: 'machine', name: 'machine', text: describeMachine(run) },
    { kind: 'machine', name: 'host', text: run.machine.id },
    { kind: 'method', name: 'runtime', text: describeRuntime(run) },
    { kind: 'method', name: 'jit', text: jit },
    { kind: 'method', name: 'warmUps', text: String(warmUps) },
    ...Object.entries(run.versions).map(([name, text]): Fact => ({ kind: 'version', name, text })),
  ]
  return new Map(facts.map((fact) => [`${fact.kind} ${fact.name}`, fact]))
}
