import { existsSync } from 'node:fs'
import { relative, resolve } from 'node:path'
import { attachableNames } from '../model/attach.ts'
import { matchSpelling } from '../model/spelling.ts'
import { isPlainMap } from './draft.ts'

/** Rewrites the paths in a scenario's `input`, `model`, `workload` and `attach`, which start from one folder, to start from another. */
export function rebasePaths<T extends object>(document: T, from: string, to: string): T {
  const rebased = (key: string, value: unknown): unknown => {
    if (matchSpelling(key, ['input', 'attach', ...attachableNames]))
      return isPlainMap(value) ? rebasePaths(value, from, to) : value
    if (matchSpelling(key, ['workload'])) return isPlainMap(value) ? rebasePaths(withDirectory(value), from, to) : value
    const kind = matchSpelling(key, ['recording', 'layout', 'model', 'lines', 'events', 'directory', 'caFile'])
    if (kind && Array.isArray(value)) return value.map((path) => rebased(key, path))
    if (!kind || typeof value !== 'string' || value === '') return value
    const isShippedLayout = kind === 'layout' && !existsSync(resolve(from, value))
    return isShippedLayout ? value : relative(to, resolve(from, value)) || '.'
  }
  return Object.fromEntries(
    Object.entries(withWorkload(document)).map(([key, value]) => [key, rebased(key, value)]),
  ) as T
}

/** No one can tell which of a command's arguments are paths, so the program runs where they start from. */
function withDirectory(workload: Record<string, unknown>): Record<string, unknown> {
  return Object.keys(workload).some((key) => matchSpelling(key, ['directory']))
    ? workload
    : { ...workload, directory: '.' }
}

/** A scenario may give its program only as the setting `command`. */
function withWorkload(document: object): object {
  const entryOf = (map: unknown, names: string[]): unknown =>
    Object.entries(Object(map)).find(([key]) => matchSpelling(key, names))?.[1]
  const isProgram = entryOf(entryOf(document, ['input']), ['lines', 'plugs', 'events']) !== undefined
  return isProgram && entryOf(document, ['workload']) === undefined ? { ...document, workload: {} } : document
}
