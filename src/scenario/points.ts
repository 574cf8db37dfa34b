import { createHash } from 'node:crypto'
import { InputError } from '../model/errors.ts'
import type { Axis, Point } from '../model/scenario.ts'
import { defaultSettings, type SettingKey, type Settings, withoutInapplicable } from '../model/settings.ts'
import { formatCount } from '../model/units.ts'

export const MOST_POINTS = 10_000

/** Crosses each sweep's axes. Combinations that differ only in what does not apply to them are one point. */
export function pointsOf(
  fixed: Settings,
  sweeps: readonly Axis[][],
  loads: readonly (Settings['load'] | undefined)[] = [],
): Point[] {
  const total = sweeps.reduce((sum, axes) => sum + axes.reduce((product, { values }) => product * values.length, 1), 0)
  if (total > MOST_POINTS)
    throw new InputError(`the sweep has ${formatCount(total)} points, and the most is ${formatCount(MOST_POINTS)}.`)
  const points = new Map<string, Point>()
  for (const [index, axes] of sweeps.entries()) {
    const combinations = axes.reduce<Settings[]>(
      (partial, { key, values }) =>
        partial.flatMap((settings) => values.map(({ value }) => ({ ...settings, [key]: value }))),
      [{ ...fixed, load: loads[index] ?? fixed.load }],
    )
    for (const settings of combinations.map(withoutInapplicable)) {
      const id = pointId(settings)
      const point = points.get(id) ?? { id, settings, sweeps: [] }
      if (!point.sweeps.includes(index)) point.sweeps.push(index)
      points.set(id, point)
    }
  }
  return [...points.values()]
}

/** Defaults are left out, so that a new setting changes no id. */
function pointId(settings: Settings): string {
  const given = Object.entries(settings).flatMap(([key, value]) =>
    value === null || value === defaultSettings[key as SettingKey] ? [] : [JSON.stringify([key, value])],
  )
  return createHash('sha256').update(given.sort().join()).digest('hex').slice(0, 10)
}
