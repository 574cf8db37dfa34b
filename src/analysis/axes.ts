import type { Axis, Point, Scenario } from '../model/scenario.ts'
import { type Declaration, declarations, type SettingKey, type SettingValue } from '../model/settings.ts'

export const DOES_NOT_APPLY = 'does not apply'

/** These say what is asked of a pipeline. They are not choices, so points that differ in them are never ranked. */
export const loadKeys: readonly SettingKey[] = [
  'load',
  'rate',
  'durationMs',
  'shape',
  'peakRate',
  'shapePeriodMs',
  'leadInMs',
  'searchP99Ms',
  'fault',
  'pauseMs',
  'flakyPercent',
  'sinkRate',
  'poisonEvery',
  'rowWaitMs',
]

const declared = new Map<SettingKey, Declaration & { name: string }>(
  Object.entries(declarations).map(([name, declaration]) => [declaration.key, { name, ...declaration }]),
)

export function valueAt({ settings }: Point, key: SettingKey): SettingValue {
  return settings[key] ?? null
}

/** A scenario's axes, merged over its sweeps, and the words for its points. */
export class Axes {
  readonly all: readonly Axis[]

  constructor(private readonly scenario: Scenario) {
    this.all = [...Map.groupBy(scenario.sweeps.flat(), ({ key }) => key).values()].map((same) => {
      const values = Map.groupBy(
        same.flatMap((axis) => axis.values),
        ({ value }) => value,
      )
      return { ...same[0], values: [...values.values()].map(([first]) => first) }
    })
  }

  /** A setting that no sweep names is an axis with no values. */
  of(key: SettingKey): Axis {
    const { name = key, title = key } = declared.get(key) ?? {}
    return this.all.find((axis) => axis.key === key) ?? { name, key, title, values: [] }
  }

  varyingAmong(points: readonly Point[]): Axis[] {
    return this.all.filter(({ key }) => new Set(points.map((point) => valueAt(point, key))).size > 1)
  }

  /** Null has two meanings: the setting does not apply, or it was left at the client's own default. */
  applies(point: Point, key: SettingKey): boolean {
    if (valueAt(point, key) !== null) return true
    if (declared.get(key)?.appliesTo?.(point.settings) === false) return false
    const given = point.sweeps.map((index) => {
      const axis = this.scenario.sweeps[index]?.find((candidate) => candidate.key === key)
      return axis ? axis.values.map(({ value }) => value) : [this.scenario.fixed[key] ?? null]
    })
    return given.every((values) => values.includes(null))
  }

  labelOf(key: SettingKey, value: SettingValue): string {
    const written = this.of(key).values.find((candidate) => candidate.value === value)
    if (written) return written.label
    const form = declared.get(key)?.form
    if (form && 'quantity' in form && typeof value === 'number') return form.quantity.format(value)
    return String(value ?? declared.get(key)?.unset ?? 'default')
  }

  labelAt(point: Point, key: SettingKey): string {
    return this.applies(point, key) ? this.labelOf(key, valueAt(point, key)) : DOES_NOT_APPLY
  }

  /** Such as "processor storm, commitPeriod 500 ms". It leaves out what does not apply. */
  describe(point: Point, axes: readonly Axis[]): string {
    return axes
      .filter(({ key }) => this.applies(point, key))
      .map(({ name, key }) => `${name} ${this.labelAt(point, key)}`)
      .join(', ')
  }
}
