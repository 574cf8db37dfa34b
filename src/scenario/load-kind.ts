import { InputError } from '../model/errors.ts'
import type { Draft, Written } from './draft.ts'
import { loadSettings, readSetting } from './setting-values.ts'

const kinds = {
  paced: { key: 'rate', needs: 'a paced load needs a rate, as in load: { rate: 50000, duration: 20s }.' },
  search: { key: 'search.p99', needs: 'a search needs a latency target, as in load: { search: { p99: 250ms } }.' },
} as const

/** The settings that only these kinds of load take. */
export const settingsOfLoad: Record<keyof typeof kinds, readonly string[]> = {
  paced: loadSettings,
  search: ['search.p99', 'search.from', 'duration', 'leadIn'],
}

type Scheduled = keyof typeof kinds
const scheduledKinds: Scheduled[] = ['search', 'paced']

/** For each sweep, its kind of load, or undefined if that has no schedule. A sweep's own load overrides the fixed one. */
export function scheduledLoadsOf({ fixed, sweeps }: Draft): (Scheduled | undefined)[] {
  const outside = new Map([...fixed].map(([name, written]) => [name, [written]]))
  const namesLoad = (given: Given): boolean => ['load', 'rate', 'search.p99'].some((name) => given.has(name))
  const loads = sweeps.map((sweep) => kindOf(namesLoad(sweep) ? withFixedDetail(sweep, outside) : outside))
  for (const [index, sweep] of sweeps.entries()) {
    requireUse(sweep, [loads[index]])
    const given = (name: string): Written[] => sweep.get(name) ?? outside.get(name) ?? []
    const [idle] = given('shape').length > 0 ? [] : [...given('peakRate'), ...given('shapePeriod')]
    if (idle) throw new InputError(`${idle.where} a steady load has one rate. Give a shape too: burst, ramp or square.`)
  }
  requireUse(outside, loads)
  return loads
}

type Given = ReadonlyMap<string, readonly Written[]>

/** A sweep that says only `load: paced` takes the fixed rate. */
function withFixedDetail(sweep: Given, outside: Given): Given {
  const named = sweep.get('load')?.map(({ value }) => readSetting('load', value).value) ?? []
  const keys: string[] = scheduledKinds.filter((kind) => named.includes(kind)).map((kind) => kinds[kind].key)
  return new Map([...[...outside].filter(([name]) => keys.includes(name)), ...sweep])
}

function kindOf(given: Given): Scheduled | undefined {
  const kind = scheduledKinds.find((each) => given.has(kinds[each].key))
  for (const { value, where } of given.get('load') ?? []) {
    const load = readSetting('load', value).value
    if (load === kind) continue
    if (kind) throw new InputError(`${where} a ${load} load has no ${kinds[kind].key}. Remove one of the two.`)
    if (load === 'paced' || load === 'search') throw new InputError(`${where} ${kinds[load].needs}`)
  }
  return kind
}

/** Refuses a setting of a load that none of these loads would heed. */
function requireUse(given: Given, loads: readonly (Scheduled | undefined)[]): void {
  for (const [name, [written]] of given) {
    const owner = scheduledKinds.findLast((kind) => settingsOfLoad[kind].includes(name))
    if (!owner || loads.some((load) => load && settingsOfLoad[load].includes(name))) continue
    const load = loads.find(Boolean)
    const needs = given.has(kinds[owner].key) && !load ? `no sweep has a ${owner} load. Remove it.` : kinds[owner].needs
    throw new InputError(`${written?.where} ${load ? `a ${load} load has no ${name}. Remove one of the two.` : needs}`)
  }
}
