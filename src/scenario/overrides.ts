import { existsSync } from 'node:fs'
import { InputError } from '../model/errors.ts'
import { matchSpelling } from '../model/spelling.ts'
import { parseYaml, type YamlDocument } from '../model/yaml-document.ts'
import { inputKinds } from '../workloads/workload-keys.ts'
import { addSettings, type Draft, isPlainMap, type Written } from './draft.ts'
import { generalKeys } from './general-keys.ts'
import { settingsOfLoad } from './load-kind.ts'

const TEXT_KEYS =
  /^(name|description|model|input\.(recording|layout|model|lines)|workload\.directory|attach\.\w+\.caFile)$/i

/** Applies one `--set key=value`. One value pins a setting, even a swept one, and several sweep it. */
export function applyOverride(draft: Draft, override: string): void {
  // Someone may type a password there.
  const where = `--set ${/^\s*attach\b/i.test(override) ? override.split('=')[0] : override}:`
  const [, key = '', text = ''] = /^\s*([^=]+?)\s*=(.*)$/s.exec(override) ?? []
  if (!key) throw new InputError(`${where} write it as key=value, such as commitPeriod=500ms,3s.`)
  const [head = '', ...rest] = key.split('.')
  const generalKey = matchSpelling(head, generalKeys)
  if (generalKey) {
    const { whereIs } = draft
    draft.whereIs = (path) => (path[0] === generalKey ? where : whereIs(path))
    if (generalKey === 'input') forgetOtherInput(draft.general.input, rest[0])
    setIn(
      draft.general,
      [generalKey, ...rest],
      TEXT_KEYS.test(key) ? textValue(key, text) : yamlValue(key, text, where),
    )
    return
  }
  const parsed = parseYaml(/^\s*[[{]/.test(text) ? text : `[${text}]`, where)
  const document: YamlDocument = { ...parsed, where: () => where }
  const settings = new Map<string, Written[]>()
  addSettings(settings, document, [], key.replace(/^sweep\./i, ''), parsed.value)
  forgetOtherLoad(draft, settings)
  for (const [name, values] of settings) {
    const [only] = values
    if (only && values.length === 1) {
      remove(draft, name)
      draft.fixed.set(name, only)
    } else {
      const sweeping = draft.sweeps.filter((sweep) => sweep.has(name))
      for (const sweep of sweeping.length > 0 ? sweeping : draft.sweeps) sweep.set(name, values)
    }
  }
}

function remove({ fixed, sweeps }: Draft, name: string): void {
  for (const settings of [fixed, ...sweeps]) settings.delete(name)
}

function yamlValue(key: string, text: string, where: string): unknown {
  // A command's arguments are kept as typed only under that key.
  if (/\.command$/i.test(key)) return Object(parseYaml(`command: ${text}`, where).value).command
  return parseYaml(text, where).value
}

function textValue(key: string, text: string): string | string[] {
  return /recording$/i.test(key) && text.includes(',') && !/[{}]/.test(text) && !existsSync(text)
    ? text.split(',')
    : text
}

/** A load of another kind replaces the old one whole. */
function forgetOtherLoad(draft: Draft, settings: ReadonlyMap<string, Written[]>): void {
  const named = settings.get('load')?.map(({ value }) => String(value).toLowerCase())[0]
  const kind = settings.has('search.p99') ? 'search' : settings.has('rate') ? 'paced' : named
  if (!kind) return
  const kept = kind === 'search' || kind === 'paced' ? settingsOfLoad[kind] : ['load']
  for (const name of ['load', ...Object.values(settingsOfLoad).flat()]) if (!kept.includes(name)) remove(draft, name)
}

/** An input of another kind replaces the old one, with all that describes it. */
function forgetOtherInput(input: unknown, newKey = ''): void {
  const kind = matchSpelling(newKey, Object.keys(inputKinds)) as keyof typeof inputKinds | undefined
  if (!kind || !isPlainMap(input)) return
  for (const key of Object.keys(input)) if (!matchSpelling(key, [kind, 'model', ...inputKinds[kind]])) delete input[key]
}

function setIn(map: Record<string, unknown>, [word = '', ...rest]: readonly string[], value: unknown): void {
  const key = matchSpelling(word, Object.keys(map)) ?? word
  const inner = Object.hasOwn(map, key) && isPlainMap(map[key]) ? map[key] : {}
  if (rest.length > 0) setIn(inner, rest, value)
  map[key] = rest.length > 0 ? inner : value
}
