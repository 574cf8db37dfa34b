import type { Goal } from './goal.ts'
import type { SettingKey, SettingValue } from './settings.ts'

/** Chooses the points that have one of the listed values in every listed setting. */
export type Selection = readonly { key: SettingKey; values: readonly SettingValue[] }[]

export interface ChartRequest {
  /** Of its files. */
  name: string
  title: string | null
  x: SettingKey
  /** Whatever else varies among the chosen points gives panels, so that no two points are ever averaged. */
  series: readonly SettingKey[]
  where: Selection
}

export type ClaimTest =
  /** With no `than`, the rivals are all the other values. */
  | { kind: 'faster' | 'slower'; subject: Selection; than: Selection | null }
  /** The margin is a share: 0.1 allows one time to be 1.1 times another. */
  | { kind: 'flat' | 'proportional'; negated: boolean; along: SettingKey; margin: number }

export interface Claim {
  says: string
  where: Selection
  test: ClaimTest
}

/** What a published experiment used. */
export interface Paper {
  citation: string
  versions: Readonly<Record<string, string>>
  machine: string
  input: string
  thresholds: string
  repeats: number
  notes: readonly string[]
}

/** What a scenario asks of its report. */
export interface ReportRequest {
  charts: readonly ChartRequest[]
  claims: readonly Claim[]
  paper: Paper | null
  goal?: Goal
}
