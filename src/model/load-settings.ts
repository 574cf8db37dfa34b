import type { Declaration } from './settings.ts'
import { count, duration } from './units.ts'

export const shapes = ['steady', 'burst', 'ramp', 'square'] as const
export type Shape = (typeof shapes)[number]

/** How records arrive. */
export interface LoadSettings {
  /** The trials of a point whose load is `search` are paced, each at its own rate. */
  load: 'replay' | 'backlog' | 'paced' | 'search'
  rate: number | null
  durationMs: number | null
  shape: Shape | null
  peakRate: number | null
  shapePeriodMs: number | null
  /** How long a paced load first runs at a quarter of its rate. Those rows are checked, and not timed. */
  leadInMs: number | null
  searchP99Ms: number | null
  searchFromRate: number | null
}

const isPaced = ({ load }: LoadSettings): boolean => load === 'paced'
const isSearch = ({ load }: LoadSettings): boolean => load === 'search'
const isScheduled = (settings: LoadSettings): boolean => isPaced(settings) || isSearch(settings)

export const loadDeclarations = {
  load: {
    key: 'load',
    title: 'Load',
    meaning: 'How records arrive. Giving a rate makes it paced',
    fallback: 'replay',
    form: { choices: ['replay', 'backlog', 'paced', 'search'] },
  },
  rate: {
    key: 'rate',
    title: 'Rate (samples/s)',
    meaning: 'Samples a second in a paced load',
    fallback: null,
    form: { quantity: count, least: 1, most: 1e9 },
    appliesTo: isPaced,
  },
  duration: {
    key: 'durationMs',
    title: 'Duration',
    meaning: 'How long a paced load, or each probe of a search, lasts',
    fallback: 10_000,
    form: { quantity: duration, least: 100, most: 86_400_000 },
    appliesTo: isScheduled,
  },
  shape: {
    key: 'shape',
    title: 'Load shape',
    meaning: 'How a paced load moves between rate and peakRate',
    fallback: 'steady',
    form: { choices: shapes },
    appliesTo: isPaced,
  },
  peakRate: {
    key: 'peakRate',
    title: 'Peak rate (samples/s)',
    meaning: 'The other rate of a shaped load. It is four times rate by default',
    fallback: null,
    form: { quantity: count, least: 1, most: 1e9 },
    appliesTo: (settings: LoadSettings): boolean => isPaced(settings) && settings.shape !== 'steady',
  },
  shapePeriod: {
    key: 'shapePeriodMs',
    title: 'Shape period',
    meaning: "A burst's length, or a square wave's cycle. By default, a fifth and a half of the duration",
    fallback: null,
    form: { quantity: duration, least: 100, most: 86_400_000 },
    appliesTo: (settings: LoadSettings): boolean =>
      isPaced(settings) && (settings.shape === 'burst' || settings.shape === 'square'),
  },
  leadIn: {
    key: 'leadInMs',
    title: 'Lead-in',
    meaning: 'An untimed start at a quarter of the rate. A search chooses its own by default',
    fallback: null,
    form: { quantity: duration, least: 0, most: 3_600_000 },
    appliesTo: isScheduled,
  },
  'search.p99': {
    key: 'searchP99Ms',
    title: 'Latency target',
    meaning: 'Find the highest rate at which p99 latency stays under this',
    fallback: null,
    form: { quantity: duration, least: 1, most: 3_600_000 },
    appliesTo: isSearch,
  },
  'search.from': {
    key: 'searchFromRate',
    title: 'First rate (samples/s)',
    meaning: "The rate of a search's first probe",
    fallback: 2000,
    form: { quantity: count, least: 1, most: 1e9 },
    appliesTo: isSearch,
  },
} as const satisfies Record<string, Declaration>
