import type { Attach } from './attach.ts'
import type { ReportRequest } from './report-request.ts'
import type { SettingKey, Settings, SettingValue } from './settings.ts'

export interface Axis {
  /** As a scenario spells it, such as `commitPeriod`. */
  name: string
  key: SettingKey
  title: string
  /** In the scenario's order. A label keeps the unit that the user wrote, such as "8 kB". */
  values: { value: SettingValue; label: string }[]
}

/** One combination of settings. */
export interface Point {
  /** A digest of the settings, so it is the same in every run. */
  id: string
  /** An axis that does not apply to this point is null here, and the point stands for all its values. */
  settings: Settings
  /** The indexes of the sweeps that include it. */
  sweeps: number[]
}

/** A scenario with its defaults filled in and its units resolved. */
export interface Scenario {
  name: string
  description: string
  /** Read by the workload. */
  input: Readonly<Record<string, unknown>>
  workload?: Readonly<Record<string, unknown>>
  output?: Readonly<Record<string, string>>
  attach: Attach
  repeats: number
  /** Orders the trials and places each in the commit cycle. */
  seed: number
  /** Unrecorded trials after a server starts. `auto` goes on until their cost levels off. */
  warmUps: number | 'auto'
  runtime: 'auto' | 'docker' | 'process'
  /** `quick` starts JVMs in half the time and leaves them slower. */
  jit: 'full' | 'quick'
  /** The settings where no axis says otherwise. */
  fixed: Settings
  /** Each sweep crosses its own axes. Most scenarios have one, and it may have no axis. */
  sweeps: Axis[][]
  points: Point[]
  report: ReportRequest
}

/** A point's swept values, such as "commitPeriod 500 ms, sink kafka". */
export function describePoint({ sweeps }: Scenario, { settings, sweeps: [index = 0] }: Point): string {
  const parts = (sweeps[index] ?? []).map(
    ({ name, key, values }) =>
      `${name} ${values.find(({ value }) => value === settings[key])?.label ?? 'does not apply'}`,
  )
  return parts.join(', ') || `${settings.processor} into ${settings.sink}`
}
