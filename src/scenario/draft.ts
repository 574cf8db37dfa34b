import { InputError } from '../model/errors.ts'
import { matchSpelling } from '../model/spelling.ts'
import type { Path, YamlDocument } from '../model/yaml-document.ts'
import { generalKeys } from './general-keys.ts'
import { readSettingName } from './setting-values.ts'

/** A value as the user gave it, and where. */
export interface Written {
  value: unknown
  where: string
}

/** A scenario whose keys are known and whose values are not yet read. */
export interface Draft {
  general: Record<string, unknown>
  whereIs: (path: Path) => string
  fixed: Map<string, Written>
  sweeps: Map<string, Written[]>[]
}

export function isPlainMap(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** Puts a place before the message of an `InputError`. */
export function at<T>(where: string, read: () => T): T {
  try {
    return read()
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${where} ${error.message}`) : error
  }
}

export function draftOf(document: YamlDocument): Draft {
  const { value, where } = document
  if (!isPlainMap(value)) throw new InputError(`${where([])} a scenario is a map of keys, such as "repeats: 5".`)
  const draft: Draft = { general: {}, whereIs: where, fixed: new Map(), sweeps: [] }
  const outsideSweep = new Map<string, Written[]>()
  for (const [word, entry] of Object.entries(value)) {
    const key = matchSpelling(word, [...generalKeys, 'sweep', '$schema'])
    if (key === 'sweep') draft.sweeps = sweepsIn(document, entry)
    else if (!key) addSettings(outsideSweep, document, [word], word, entry)
    else if (key in draft.general) throw new InputError(`${where([word])} "${key}" is given twice.`)
    else if (key !== '$schema') draft.general[key] = entry
  }
  if (draft.sweeps.length === 0) draft.sweeps.push(new Map())
  for (const [name, values] of outsideSweep) {
    if (draft.sweeps.every((sweep) => sweep.has(name))) {
      throw new InputError(`${values[0]?.where} "${name}" is also under sweep. Remove one of the two.`)
    }
    const [only] = values
    if (only && values.length === 1) draft.fixed.set(name, only)
    else for (const sweep of draft.sweeps) sweep.set(name, sweep.get(name) ?? values)
  }
  return draft
}

function sweepsIn(document: YamlDocument, entry: unknown): Draft['sweeps'] {
  const isList = Array.isArray(entry)
  return (isList ? entry : [entry ?? {}]).map((axes: unknown, index) => {
    const path = isList ? ['sweep', index] : ['sweep']
    if (!isPlainMap(axes))
      throw new InputError(`${document.where(path)} a sweep is a map, such as "commitPeriod: [500ms, 3s]".`)
    const sweep = new Map<string, Written[]>()
    for (const [word, values] of Object.entries(axes)) {
      if (matchSpelling(word, generalKeys))
        throw new InputError(`${document.where([...path, word])} "${word}" cannot be swept.`)
      addSettings(sweep, document, [...path, word], word, values)
    }
    return sweep
  })
}

/** `load: { rate: 5 }` is `rate: 5`, and `native: { kafka: { a.b: 1 } }` is `native.kafka.a.b: 1`. */
export function addSettings(
  settings: Map<string, Written[]>,
  document: YamlDocument,
  path: Path,
  word: string,
  entry: unknown,
): void {
  const where = document.where(path)
  if (isPlainMap(entry) && /^(load$|(load\.)?search$|native\b)/i.test(word)) {
    for (const [inner, value] of Object.entries(entry))
      addSettings(settings, document, [...path, inner], `${word}.${inner}`, value)
    return
  }
  const name = at(where, () => readSettingName(word.replace(/^load\./i, ''), [...generalKeys, 'sweep', 'native']))
  if (settings.has(name)) throw new InputError(`${where} "${name}" is given twice.`)
  const asTyped = (value: unknown, valuePath: Path): unknown => {
    if (Array.isArray(value)) return value.map((inner, index) => asTyped(inner, [...valuePath, index]))
    return typeof value === 'string' || value === null || name.startsWith('native.')
      ? value
      : (document.typed(valuePath) ?? value)
  }
  const written = (value: unknown, valuePath: Path): Written => ({
    value: asTyped(value, valuePath),
    where: document.where(valuePath),
  })
  // One command is itself a list.
  const isSweep = Array.isArray(entry) && (name !== 'command' || entry.some(Array.isArray))
  const values = isSweep ? entry.map((value, index) => written(value, [...path, index])) : [written(entry, path)]
  if (values.length === 0) throw new InputError(`${where} "${name}" has no values.`)
  settings.set(name, values)
}

/** The draft as a scenario file would hold it. */
export function documentOf({ general, fixed, sweeps }: Draft): Record<string, unknown> {
  const isUsed = (name: string): boolean => !sweeps.every((sweep) => sweep.has(name))
  return {
    ...general,
    ...Object.fromEntries([...fixed].filter(([name]) => isUsed(name)).map(([name, { value }]) => [name, value])),
    sweep: sweeps.map((sweep) =>
      Object.fromEntries([...sweep].map(([name, values]) => [name, values.map(({ value }) => value)])),
    ),
  }
}
