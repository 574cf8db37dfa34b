import type { Run } from '../model/run.ts'
import { formatCount, formatDuration } from '../model/units.ts'
import type { Estimate } from './estimate.ts'

type Format = (value: number) => string

/** Two trials can put the end of an interval at hours, which says only that there were two. */
const UNBOUNDED_FACTOR = 100

export function counted(amount: number, noun: string): string {
  return `${formatCount(amount)} ${noun}${amount === 1 ? '' : noun.endsWith('ch') ? 'es' : 's'}`
}

export function listed(items: Iterable<string>): string {
  return new Intl.ListFormat('en-GB').format(items)
}

export function formatShare(share: number): string {
  return `${Number((100 * share).toFixed(share < 0.1 ? 1 : 0)).toLocaleString('en-US')}%`
}

export function formatSpan(low: number, high: number, format: Format = formatDuration): string {
  return [...new Set([format(low), format(high)])].join(' to ')
}

export function formatEstimate({ value, interval }: Estimate, format: Format = formatDuration): string {
  if (!interval) return `${format(value)} (one trial)`
  const isUnbounded = value > 0 && interval.high > UNBOUNDED_FACTOR * value
  return `${format(value)} (${isUnbounded ? 'too few trials to bound' : formatSpan(interval.low, interval.high, format)})`
}

export function describeMachine({ machine }: Run): string {
  const memory = `${(machine.memoryBytes / 2 ** 30).toFixed(1)} GiB`
  return `${machine.cpu}, ${counted(machine.cores, 'core')}, ${memory}, ${machine.os}`
}

export function describeInput({ input }: Run): string {
  return `${input.description}: ${counted(input.samples, 'sample')}, ${counted(input.keys, 'key')}`
}

/** The services that were the user's own. Their addresses stay out, since reports get published. */
export function attachedIn({ scenario }: Run): string[] {
  return Object.keys(scenario.attach ?? {})
}

export function describeRuntime(run: Run): string {
  const attached = attachedIn(run)
  return attached.length > 0 ? `${run.runtime}, with ${listed(attached)} attached` : run.runtime
}
