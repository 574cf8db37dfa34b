import { execFileSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { seededRandom } from '../../../src/model/random.ts'
import { builtInCommand } from '../../../src/workloads/monitoring/program.ts'

function rowsOf(events) {
  const [node, ...args] = builtInCommand(10_000)
  const lineOf = (event) => (typeof event === 'string' ? event : JSON.stringify({ host: 'a', metric: 'm', ...event }))
  const printed = execFileSync(node, args, { input: events.map(lineOf).join('\n'), encoding: 'utf8' })
  return printed
    .split('\n')
    .slice(0, -1)
    .map((line) => line.split('\t'))
}

test("each row has its own series' count, mean and sd over the last ten seconds, also of large values", () => {
  const random = seededRandom('windows')
  let timeMs = 0
  const events = Array.from({ length: 600 }, () => {
    timeMs += Math.floor(random() ** 8 * 6000)
    return { timeMs, host: random() < 0.5 ? 'a' : 'b', unit: 'B/s', value: 1e9 + Math.floor(random() * 10) }
  })
  const rows = rowsOf(events)
  const secondOf = (event) => Math.floor(event.timeMs / 1000)
  for (const [index, event] of events.entries()) {
    const values = events
      .filter((other, at) => at <= index && other.host === event.host && secondOf(other) > secondOf(event) - 10)
      .map(({ value }) => value)
    const mean = values.reduce((sum, value) => sum + value) / values.length
    const spread = values.reduce((sum, value) => sum + (value - mean) ** 2, 0)
    const expected = [values.length, mean, Math.sqrt(spread / Math.max(1, values.length - 1))]
    expect(rows[index].slice(5, 8).map(Number)).toEqual(expected.map((value) => expect.closeTo(value, 3)))
  }
})

test('jumps, limits, failures and unreadable events are flagged, and ripples are not', () => {
  const cpu = (host, values) => values.map((value, at) => ({ timeMs: at * 1000, host, unit: '%', value }))
  const rows = rowsOf([
    ...cpu('steady', [5, 5, 5, 5, 5, 9, 60]),
    ...cpu('just started', [100, 20, 85, 10, 70, 15, 80, 99]),
    { timeMs: 0, unit: 'failed', value: 1, text: 'GET\t/ 500' },
    '{"timeMs":',
    'null',
    { timeMs: -60_000, host: 'steady', unit: '%', value: 70 },
  ])
  expect(rows.map((row) => row[8]).join(' ')).toBe(
    '- - - - - - jump limit - - - - - - limit jump unreadable unreadable -',
  )
  expect(rows[15][9]).toBe('GET / 500')
  expect(rows.at(-1)[5]).toBe('1')
})
