import type { Declaration, Settings } from './settings.ts'
import { count, duration, percent } from './units.ts'

/** The adapter's three mechanisms and their constants. docs/mechanisms.md describes them. */
export interface MechanismTuning {
  backpressure: 'block' | 'stepwise'
  backpressureQueue: number
  backpressureLoadPercent: number
  backpressureSensitivityMs: number
  backpressureStepPercent: number
  backpressureHold: number
  backpressureLevels: number
  backpressureMinRate: number
  retry: 'in-place' | 'reflow'
  retryMaxAge: number
  retryPauseMs: number
  retrySharePercent: number
  retryTimeoutMs: number
  scaling: 'fixed' | 'replace'
  scalingWindowMs: number
  scalingHistory: number
  scalingThreshold: number
  scalingTimeoutMs: number
  scalingMax: number
  scalingMeanLimit: number | null
}

export type MechanismSettings = { [Key in keyof MechanismTuning]: MechanismTuning[Key] | null }

const isAdapter = ({ processor }: Settings): boolean => processor === 'adapter'
const isStepwise = (settings: Settings): boolean => isAdapter(settings) && settings.backpressure === 'stepwise'
export const isReflow = (settings: Settings): boolean => isAdapter(settings) && settings.retry === 'reflow'
const isReplacing = (settings: Settings): boolean => isAdapter(settings) && settings.scaling === 'replace'

export const mechanismDeclarations = {
  backpressure: {
    key: 'backpressure',
    title: 'Backpressure',
    meaning: "Whether the adapter's full queues only block, or also slow their senders in steps",
    fallback: 'block',
    form: { choices: ['block', 'stepwise'] },
    appliesTo: isAdapter,
  },
  backpressureQueue: {
    key: 'backpressureQueue',
    title: 'Queue capacity',
    meaning: 'The records or rows that a queue holds under stepwise backpressure',
    fallback: 1024,
    form: { quantity: count, least: 4, most: 1e6 },
    appliesTo: isStepwise,
  },
  backpressureLoadFactor: {
    key: 'backpressureLoadPercent',
    title: 'Load factor',
    meaning: 'A queue is high above this share of its capacity, and low under the rest',
    fallback: 75,
    form: { quantity: percent, least: 51, most: 99 },
    appliesTo: isStepwise,
  },
  backpressureSensitivity: {
    key: 'backpressureSensitivityMs',
    title: 'Sensitivity',
    meaning: 'How long after a queue is found high the pressure rises',
    fallback: 100,
    form: { quantity: duration, least: 10, most: 60_000 },
    appliesTo: isStepwise,
  },
  backpressureStep: {
    key: 'backpressureStepPercent',
    title: 'Step',
    meaning: "The share of a sender's rate that each level of pressure leaves",
    fallback: 50,
    form: { quantity: percent, least: 1, most: 99 },
    appliesTo: isStepwise,
  },
  backpressureHold: {
    key: 'backpressureHold',
    title: 'Hold',
    meaning: 'For how many sensitivities a queue must stay low to lose one level',
    fallback: 16,
    form: { quantity: count, least: 1, most: 1000 },
    appliesTo: isStepwise,
  },
  backpressureLevels: {
    key: 'backpressureLevels',
    title: 'Pressure levels',
    meaning: 'The highest level of pressure',
    fallback: 10,
    form: { quantity: count, least: 1, most: 100 },
    appliesTo: isStepwise,
  },
  backpressureMinRate: {
    key: 'backpressureMinRate',
    title: 'Least rate',
    meaning: 'The records or rows a second under which no sender is slowed',
    fallback: 100,
    form: { quantity: count, least: 1, most: 1e9 },
    appliesTo: isStepwise,
  },
  retry: {
    key: 'retry',
    title: 'Retry',
    meaning: 'Whether the adapter repeats a failed write, or copies its rows aside and goes on',
    fallback: 'in-place',
    form: { choices: ['in-place', 'reflow'] },
    appliesTo: isAdapter,
  },
  retryMaxAge: {
    key: 'retryMaxAge',
    title: 'Highest age',
    meaning: 'How often reflow copies a row before it goes to the dead-letter topic',
    fallback: 15,
    form: { quantity: count, least: 1, most: 10_000 },
    appliesTo: isReflow,
  },
  retryPause: {
    key: 'retryPauseMs',
    title: 'Swap pause',
    meaning: "The least time between swaps of reflow's From and To topics",
    fallback: 1000,
    form: { quantity: duration, least: 10, most: 3_600_000 },
    appliesTo: isReflow,
  },
  retryShare: {
    key: 'retrySharePercent',
    title: 'Share of retries',
    meaning: 'The most that copied rows get of the rows written while new ones wait',
    fallback: 20,
    form: { quantity: percent, least: 1, most: 99 },
    appliesTo: isReflow,
  },
  retryTimeout: {
    key: 'retryTimeoutMs',
    title: 'Write timeout',
    meaning: 'After this long, reflow takes a write to have failed',
    fallback: 5000,
    form: { quantity: duration, least: 10, most: 120_000 },
    appliesTo: isReflow,
  },
  scaling: {
    key: 'scaling',
    title: 'Scaling',
    meaning: 'Whether the adapter keeps its number of program instances, or doubles and halves it',
    fallback: 'fixed',
    form: { choices: ['fixed', 'replace'] },
    appliesTo: isAdapter,
  },
  scalingWindow: {
    key: 'scalingWindowMs',
    title: 'Scaling window',
    meaning: 'The time window in which late records are counted',
    fallback: 10_000,
    form: { quantity: duration, least: 50, most: 3_600_000 },
    appliesTo: isReplacing,
  },
  scalingHistory: {
    key: 'scalingHistory',
    title: 'Scaling history',
    meaning: 'How many windows the dispersion rule looks at',
    fallback: 5,
    form: { quantity: count, least: 2, most: 1000 },
    appliesTo: isReplacing,
  },
  scalingThreshold: {
    key: 'scalingThreshold',
    title: 'Dispersion threshold',
    meaning: 'The dispersion, in late records squared, above which the instances are replaced',
    fallback: 100,
    form: { quantity: count, least: 0, most: 1e15 },
    appliesTo: isReplacing,
  },
  scalingTimeout: {
    key: 'scalingTimeoutMs',
    title: 'Record timeout',
    meaning: 'A record is late if it is settled this long after the adapter learnt of it',
    fallback: 1000,
    form: { quantity: duration, least: 10, most: 3_600_000 },
    appliesTo: isReplacing,
  },
  scalingMax: {
    key: 'scalingMax',
    title: 'Most instances',
    meaning: 'The most instances that scaling grows to. It never exceeds the partitions',
    fallback: 8,
    form: { quantity: count, least: 1, most: 256 },
    appliesTo: isReplacing,
  },
  scalingMeanLimit: {
    key: 'scalingMeanLimit',
    unset: 'none',
    title: 'Limit of the mean',
    meaning: 'Also grow when the mean of late records in a window exceeds this. Off by default',
    fallback: null,
    form: { quantity: count, least: 0, most: 1e12 },
    appliesTo: isReplacing,
  },
} as const satisfies Record<string, Declaration>

/** What is null or left out takes its default. */
export function mechanismTuningOf(given: Partial<MechanismSettings>): MechanismTuning {
  const entries = Object.values(mechanismDeclarations).map(({ key, fallback }) => [key, given[key] ?? fallback])
  return Object.fromEntries(entries)
}

export const plainMechanisms = { backpressure: 'block', retry: 'in-place', scaling: 'fixed' } as const
