import { brief, count } from '../parts/format.ts'

const titles = new Map([
  ['cpu', 'CPU'],
  ['memory', 'Memory'],
  ['disk', 'Disk'],
  ['network-in', 'Network in'],
  ['network-out', 'Network out'],
])
const time = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', hourCycle: 'h23' })
const dayAndTime = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium', hourCycle: 'h23' })

export const isLog = ({ unit }: { unit: string }): boolean => unit === 'failed'

export const titleOf = (metric: string): string => titles.get(metric) ?? metric.replace(/^log:(.*)/, '$1 log')

/** The host's own metrics come in their usual order, and the rest by name. */
export function byMetric(a: { metric: string }, b: { metric: string }): number {
  const rankOf = (metric: string): number => [...titles.keys()].indexOf(metric) + 1 || titles.size + 1
  return rankOf(a.metric) - rankOf(b.metric) || a.metric.localeCompare(b.metric)
}

export function amount(value: number, unit: string): string {
  if (unit === '%') return `${count(value)}%`
  return unit === 'B/s'
    ? brief(value).replace(/([KMB]?)$/, (size) => ` ${{ K: 'k', B: 'G' }[size] ?? size}B/s`)
    : `${count(value)} ${unit}`
}

export const timeOfDay = (ms: number): string => time.format(ms)

/** With its date, unless that is today. */
export function moment(ms: number): string {
  const day = new Date(ms).toDateString()
  if (day === 'Invalid Date') return '–'
  return (day === new Date().toDateString() ? time : dayAndTime).format(ms)
}
