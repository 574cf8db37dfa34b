// Reads one JSON event a line, and prints one row for each: its sliding window's statistics, and any anomaly.
// It imports nothing, so that a copy can be changed and run. It reads no clock, so a replay gives the same rows.
import type { MonitorEvent } from './event.ts'

const WINDOW_SECONDS = Number(process.argv[2] ?? 30)
const LIMIT_PERCENT = 90
const JUMP_SDS = 3
/** A steady series has almost no deviation, and would make an anomaly of any ripple. */
const LEAST_JUMP: Record<string, number> = { '%': 25, 'B/s': 1e6, failed: 0.5 }
const LEAST_SAMPLES = 5
const MOST_SERIES = 100_000

interface Moments {
  count: number
  mean: number
  /** The sum of squared distances from the mean. */
  spread: number
}

interface Series {
  /** Oldest first. The last is the series' latest second. */
  seconds: (Moments & { second: number })[]
  window: Moments
}

const allSeries = new Map<string, Series>()

/** Chan's pairwise update, which loses no digits to large values as a sum of squares would. */
function merge(into: Moments, count: number, mean: number, spread: number): void {
  const total = into.count + count
  const distance = mean - into.mean
  into.spread += spread + (distance * distance * into.count * count) / total
  into.mean += (distance * count) / total
  into.count = total
}

const sdOf = ({ count, spread }: Moments): number => (count > 1 ? Math.sqrt(spread / (count - 1)) : 0)

/** A late event joins the latest second. One from before the whole window means that a clock was set back. */
function slideTo(key: string, second: number): Series {
  const old = allSeries.get(key)
  const latest = old?.seconds.at(-1)?.second ?? second
  if (old && second <= latest && second > latest - WINDOW_SECONDS) return old
  const kept = old && second > latest ? old.seconds.filter((each) => each.second > second - WINDOW_SECONDS) : []
  const window = { count: 0, mean: 0, spread: 0 }
  for (const { count, mean, spread } of kept) merge(window, count, mean, spread)
  const series = { seconds: [...kept, { second, count: 0, mean: 0, spread: 0 }], window }
  if (!old && allSeries.size === MOST_SERIES) allSeries.delete(allSeries.keys().next().value as string)
  allSeries.set(key, series)
  return series
}

function anomalyOf({ unit, value }: MonitorEvent, before: Moments): string {
  if (unit === '%' && value >= LIMIT_PERCENT) return 'limit'
  // A silent log is a healthy one, so its first failure needs no history.
  if (unit !== 'failed' && before.count < LEAST_SAMPLES) return '-'
  return value - before.mean > Math.max(JUMP_SDS * sdOf(before), LEAST_JUMP[unit] ?? 0) ? 'jump' : '-'
}

function eventOf(line: string): MonitorEvent | undefined {
  try {
    const event: MonitorEvent = JSON.parse(line)
    const { timeMs, host, metric, unit, value, text = '' } = event
    const hasNumbers = Number.isSafeInteger(timeMs) && typeof value === 'number' && Math.abs(value) < 1e100
    return hasNumbers && [host, metric, unit, text].every((field) => typeof field === 'string') ? event : undefined
  } catch {
    return undefined
  }
}

const cell = (text: string): string =>
  text
    .slice(0, 300)
    .replace(/\p{Cc}/gu, ' ')
    .trim() || '-'
const rounded = (value: number): number => Math.round(value * 1e4) / 1e4

function rowOf(line: string): string {
  const event = eventOf(line)
  // To fail here would stop the monitor at the same record after every restart.
  if (!event) return `0\t-\t-\t-\t0\t0\t0\t0\tunreadable\t${cell(line)}\n`
  const { timeMs, host, metric, unit, value, text = '' } = event
  const key = `${cell(host)}\t${cell(metric)}\t${cell(unit)}`
  const { seconds, window } = slideTo(key, Math.floor(timeMs / 1000))
  const anomaly = anomalyOf(event, window)
  merge(window, 1, value, 0)
  merge(seconds.at(-1) as Moments, 1, value, 0)
  const statistics = `${window.count}\t${rounded(window.mean)}\t${rounded(sdOf(window))}`
  return `${timeMs}\t${key}\t${value}\t${statistics}\t${anomaly}\t${anomaly === '-' ? '-' : cell(text)}\n`
}

let unfinished = ''
process.stdin.setEncoding('utf8').on('data', (piece: string) => {
  const lines = (unfinished + piece).split('\n')
  unfinished = lines.pop() as string
  if (!process.stdout.write(lines.map(rowOf).join(''))) process.stdin.pause()
})
process.stdin.on('end', () => unfinished && process.stdout.write(rowOf(unfinished)))
process.stdout.on('drain', () => process.stdin.resume())
