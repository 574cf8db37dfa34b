import { describe, expect, test } from 'vitest'
import { parseScenario } from '../../../src/scenario/load-scenario.ts'

const scenarioOf = (text, ...sets) => parseScenario(text, 's.yaml', sets).scenario
const settingsOf = (text, ...sets) => scenarioOf(text, ...sets).points.map(({ settings }) => settings)

describe('a load', () => {
  test('may be a search', () => {
    expect(settingsOf('load: { search: { p99: 250ms, from: 500 }, duration: 3s }')).toMatchObject([
      { load: 'search', searchP99Ms: 250, searchFromRate: 500, durationMs: 3000, rate: null, shape: null },
    ])
  })

  test('may differ between sweeps, and a sweep overrides the fixed one', () => {
    const text = 'load: { rate: 9 }\nsweep: [{ load: backlog }, { load: { search: { p99: 1s } } }, { sink: kafka }]'
    expect(settingsOf(text)).toMatchObject([
      { load: 'backlog', rate: null },
      { load: 'search', rate: null },
      { load: 'paced', rate: 9 },
    ])
  })

  test('is replaced whole by one of another kind', () => {
    const shaped = 'load: { rate: 9, shape: burst, duration: 3s }'
    expect(settingsOf(shaped, 'load.search.p99=1s')).toMatchObject([{ load: 'search', shape: null, durationMs: 3000 }])
    expect(settingsOf(shaped, 'load=backlog')).toMatchObject([{ load: 'backlog', shape: null, durationMs: null }])
    expect(settingsOf(shaped, 'rate=20')).toMatchObject([{ load: 'paced', rate: 20, shape: 'burst' }])
  })

  test.each([
    ['load: search', 's.yaml:1:1 a search needs a latency target'],
    ['load: { rate: 9, search: { p99: 1s } }', 'a search load has no rate'],
    ['shape: burst', 'a paced load needs a rate'],
    ['load: { rate: 9, peakRate: 20 }', 'a steady load has one rate'],
    ['rate: 9\nsweep: { load: [replay, backlog] }', 'no sweep has a paced load'],
  ])('%j is refused', (text, message) => {
    expect(() => scenarioOf(text)).toThrow(message)
  })
})

test("a command's arguments stay as they were typed", () => {
  const typed = ['p', '1.0', '007', '1e3', 'True']
  const list = `[${typed.join(', ')}]`
  const base = 'input: { lines: a.txt }\n'
  expect(scenarioOf(`${base}workload: { command: ${list} }`).workload.command).toEqual(typed)
  expect(scenarioOf(base, `workload.command=${list}`).workload.command).toEqual(typed)
  const commands = (text, ...sets) => settingsOf(base + text, ...sets).map(({ command }) => JSON.parse(command))
  expect(commands(`sweep: { command: [${list}, [q]] }`)).toEqual([typed, ['q']])
  expect(commands('', `command=${list}`)).toEqual([typed])
})

test('CPUs may be a fraction, and a share needs its percent sign', () => {
  expect(settingsOf('brokerCpus: 0.5\nfault: flaky-sink\nflakyShare: 20%')).toMatchObject([
    { brokerMillicores: 500, flakyPercent: 20, pauseMs: null },
  ])
  expect(() => scenarioOf('flakyShare: 0.2')).toThrow('needs a unit, as in 5%')
})

test('warmUps is a count, even in quotes, or auto', () => {
  expect(['', 'warmUps: "0"', 'warmUps: Auto'].map((text) => scenarioOf(`repeats: 1\n${text}`).warmUps)).toEqual([
    'auto',
    0,
    'auto',
  ])
})
