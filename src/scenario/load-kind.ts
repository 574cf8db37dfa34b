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

/** Each kind of load is judged by a figure of its own, so a scenario holds one kind. Undefined if it is unscheduled. */
export function scheduledLoadOf({ fixed, sweeps }: Draft): keyof typeof kinds | undefined {
  const given = (name: string): Written[] =>
    [fixed.get(name) ?? [], ...sweeps.map((sweep) => sweep.get(name) ?? [])].flat()
  const kind = (['search', 'paced'] as const).find((each) => given(kinds[each].key).length > 0)
  for (const { value, where } of given('load')) {
    const load = readSetting('load', value).value
    if (load === kind) continue
    if (kind) throw new InputError(`${where} a ${load} load has no ${kinds[kind].key}. Remove one of the two.`)
    if (load === 'paced' || load === 'search') throw new InputError(`${where} ${kinds[load].needs}`)
  }
  for (const other of ['paced', 'search'] as const) {
    const name = settingsOfLoad[other].find(
      (each) => given(each).length > 0 && !(kind && settingsOfLoad[kind].includes(each)),
    )
    const where = name && given(name)[0]?.where
    if (where)
      throw new InputError(
        `${where} ${kind ? `a ${kind} load has no ${name}. Remove one of the two.` : kinds[other].needs}`,
      )
  }
  if (!kind) return undefined
  const { key } = kinds[kind]
  if (!fixed.has(key) && !sweeps.every((sweep) => sweep.has(key))) {
    throw new InputError(`${given(key)[0]?.where} every sweep needs a ${key} if one has it.`)
  }
  const [idle] = given('shape').length > 0 ? [] : [...given('peakRate'), ...given('shapePeriod')]
  if (idle) throw new InputError(`${idle.where} a steady load has one rate. Give a shape too: burst, ramp or square.`)
  return kind
}
