import { type Random, seededRandom } from '../../model/random.ts'
import { formatCount } from '../../model/units.ts'
import type { KeyedLines, LineSource } from '../program/line-source.ts'
import type { MonitorEvent } from './event.ts'
import type { SeededEventsKeys } from './keys.ts'

const START_MS = Date.UTC(2024, 0, 1)
const REQUESTS_A_SECOND = 5
const MEAN_CALM_SECONDS = 120
const MEAN_TROUBLE_SECONDS = 4
const PATHS = ['/', '/login', '/orders', '/orders/search', '/static/app.js']

interface Host {
  name: string
  usualCpu: number
  isTroubled: boolean
}

/** Each host gives five metrics and five requests a second. Now and then its CPU soars and its requests fail. */
export function seededEvents({ hosts: count, seconds, seed }: SeededEventsKeys): LineSource {
  function* read(): Iterable<KeyedLines> {
    const random = seededRandom('events', seed)
    const hosts = Array.from({ length: count }, (_, index) => ({
      name: `host-${index + 1}`,
      usualCpu: 5 + 35 * random(),
      isTroubled: false,
    }))
    for (let second = 0; second < seconds; second++) {
      const events = hosts.flatMap((host) => secondOf(host, START_MS + second * 1000, random))
      yield { lines: events.map((event) => JSON.stringify(event)), keys: events.map(({ host }) => host) }
    }
  }
  const hosts = `${formatCount(count)} synthetic ${count === 1 ? 'host' : 'hosts'}`
  return { description: `Events of ${hosts} for ${formatCount(seconds)} s (seed ${seed})`, read, notes: () => [] }
}

function secondOf(state: Host, timeMs: number, random: Random): MonitorEvent[] {
  if (random() < 1 / (state.isTroubled ? MEAN_TROUBLE_SECONDS : MEAN_CALM_SECONDS)) state.isTroubled = !state.isTroubled
  const { name: host, usualCpu, isTroubled } = state
  const near = (usual: number): number => Math.round(usual * (9.5 + random())) / 10
  const request = (index: number): MonitorEvent => {
    const status = random() < (isTroubled ? 0.4 : 0.001) ? 503 : 200
    const text = `GET ${PATHS[Math.floor(random() * PATHS.length)]} ${status}`
    const fields = { value: Number(status >= 500), text, status, bytes: Math.round(near(4000)) }
    return {
      timeMs: timeMs + (index * 1000) / REQUESTS_A_SECOND,
      host,
      metric: 'log:access',
      unit: 'failed',
      ...fields,
    }
  }
  return [
    { timeMs, host, metric: 'cpu', unit: '%', value: near(isTroubled ? 92 : usualCpu) },
    { timeMs, host, metric: 'memory', unit: '%', value: near(55) },
    { timeMs, host, metric: 'disk', unit: '%', value: 40 },
    { timeMs, host, metric: 'network-in', unit: 'B/s', value: near(isTroubled ? 8e6 : 2e5) },
    { timeMs, host, metric: 'network-out', unit: 'B/s', value: near(9e5) },
    ...Array.from({ length: REQUESTS_A_SECOND }, (_, index) => request(index)),
  ]
}
