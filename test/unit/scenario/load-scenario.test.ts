import { readFileSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { InputError } from '../../../src/model/errors.ts'
import { builtInNames } from '../../../src/scenario/built-in.ts'
import { scenarioJsonSchema } from '../../../src/scenario/json-schema.ts'
import { loadScenario, reloadScenario } from '../../../src/scenario/load-scenario.ts'
import { readSetting } from '../../../src/scenario/setting-values.ts'
import { scratch } from '../../support/scratch.ts'

const load = async (text, ...overrides) =>
  (await loadScenario(join(scratch({ 's.yaml': text }), 's.yaml'), overrides)).scenario
const valuesOf = (scenario, key) => scenario.points.map(({ settings }) => settings[key])

const CLEAN = `repeats: 2
input: { herd: { cows: 3 } }
sink: kafka
sweep:
  commitPeriod: [500ms, 3s]
  maxUncommitted: [8kB, 5000]
`

describe('a scenario', () => {
  test('crosses its axes, resolves their units and keeps their labels', async () => {
    const scenario = await load(CLEAN)
    expect(valuesOf(scenario, 'commitPeriodMs')).toEqual([500, 500, 3000, 3000])
    expect(valuesOf(scenario, 'maxUncommitted')).toEqual([1000, 5000, 1000, 5000])
    expect(scenario.sweeps[0][1].values.map(({ label }) => label)).toEqual(['8 kB', '5,000'])
    expect(scenario).toMatchObject({ name: 's', repeats: 2, fixed: { sink: 'kafka', load: 'replay' } })
  })

  test.each([
    ['a BOM and CRLF', `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`],
    ['CR alone', CLEAN.replaceAll('\n', '\r')],
    ['numbers in quotes', CLEAN.replace('repeats: 2', 'repeats: "2"').replace('cows: 3', "cows: '3'")],
    ['no-break spaces', CLEAN.replaceAll(': ', ':\u00a0').replaceAll('  ', '\u00a0\u00a0')],
    ['upper case', CLEAN.toUpperCase()],
    ['snake case and spaces before units', CLEAN.replace('commitPeriod', 'commit_period').replace('500ms', '0.5 s')],
    ['a list outside the sweep', CLEAN.replace('  maxUncommitted', 'maxUncommitted')],
    [
      'JSON',
      '{"repeats": 2, "input": {"herd": {"cows": 3}}, "sink": "kafka", "sweep": {"commitPeriod": ["500ms", "3s"], "maxUncommitted": [1000, 5e3]}}',
    ],
  ])('written with %s is the same scenario', async (_, text) => {
    const { points, input, repeats } = await load(CLEAN)
    expect(await load(text)).toMatchObject({ points, input, repeats })
  })

  test.each([
    ['sweep:\n  comitPeriod: [1s]', 's.yaml:2:3 unknown setting "comitPeriod". Did you mean "commitPeriod"?'],
    ['repets: 3', 's.yaml:1:1 unknown setting "repets". Did you mean "repeats"?'],
    ['input:\n  herd: { cow: 3 }', 's.yaml:2:11 unknown key "cow". Did you mean "cows"?'],
    ['sweep:\n  commitPeriod: [1s, 500]', 's.yaml:2:22 commitPeriod: "500" needs a unit'],
    ['commitPeriod: 5secs', 'unknown unit. Use one of: ms, s,'],
    ['commitPeriod: 0,5s', 'Leave out the comma'],
    ['maxUncommitted: 10.000', 'is ambiguous'],
    ['maxUncommitted: [1,000, 5000]', 'starts with 0'],
    ['maxUncommitted: [8kB, 1000]', '1,000 is the same as 8 kB'],
    ['brokerMemory: 512', 'out of range. Give 4 MB to'],
    ['brokerMemory: 512m', 'unknown unit. Use one of: B, kB, MB'],
    ['sink: casandra', 'Did you mean "cassandra"?'],
    ['sink:', 'it has no value'],
    ['repeats:', 's.yaml:1:1 repeats: has no value.'],
    ['repeats: 0', 's.yaml:1:1 repeats:'],
    ['sweep: { repeats: [1, 2] }', '"repeats" cannot be swept'],
    ['acks: 1\nsweep: { acks: [0, all] }', '"acks" is also under sweep'],
    ['acks: 1\nacks: 0', 's.yaml:2:1 Map keys must be unique'],
    ['load: { duration: 5s }', 'a paced load needs a rate'],
    ['load: backlog\nrate: 100', 'a backlog load has no rate'],
    ['native: { kafak: { a: 1 } }', 'Did you mean "kafka"?'],
    ['', 'a scenario is a map of keys'],
    ['a: [', 's.yaml:1:'],
    [
      `sweep: { partitions: [${[...Array(101).keys()].map((n) => n + 1)}], samplesPerRecord: [${[...Array(100).keys()].map((n) => n + 1)}] }`,
      '10,100 points',
    ],
  ])('that is bad is refused with its place and cause (%#)', async (text, message) => {
    const error = await load(text).catch((error) => error)
    expect(error).toBeInstanceOf(InputError)
    expect(error.message).toContain(message)
  })

  test('runs a setting once where it does not apply', async () => {
    const scenario = await load('sweep: { sink: [kafka, cassandra], native.cassandra.concurrent_writes: [8, 64] }')
    expect(valuesOf(scenario, 'native.cassandra.concurrent_writes')).toEqual([null, 8, 64])
  })

  test('with several sweeps runs their common point once', async () => {
    const scenario = await load('sweep: [{ acks: [all, 1] }, { compression: [none, lz4] }]')
    expect(scenario.points.map(({ sweeps }) => sweeps)).toEqual([[0, 1], [0], [1]])
  })

  test('finds its recordings from its own folder', async () => {
    const directory = scratch({ 'farm/s.yaml': 'input: { recording: cows/*.csv }' })
    const { scenario } = await loadScenario(join(directory, 'farm/s.yaml'))
    expect(resolve(scenario.input.recording)).toBe(join(directory, 'farm/cows/*.csv'))
  })
})

describe('--set', () => {
  test('pins a swept setting with one value, and sweeps a fixed one with several', async () => {
    const scenario = await load(CLEAN, 'commitPeriod=2s', 'maxUncommitted=80MB', 'sink=kafka+cassandra,kafka')
    expect(scenario.sweeps[0].map(({ name }) => name)).toEqual(['sink'])
    expect(valuesOf(scenario, 'sink')).toEqual(['cassandra+kafka', 'kafka'])
    expect(valuesOf(scenario, 'commitPeriodMs')).toEqual([2000, 2000])
  })

  test('replaces a herd with a recording, and changes one field of a herd', async () => {
    expect((await load(CLEAN, 'input.recording=a: b.csv')).input).toEqual({ recording: 'a: b.csv' })
    expect((await load(CLEAN, 'input.herd.seconds=7')).input.herd).toEqual({ cows: 3, seconds: 7, seed: 1 })
  })

  test.each([['rate=100,200'], ['load.rate=100,200'], ['load={rate: [100, 200]}']])(
    '%s sweeps a paced load',
    async (override) => {
      const scenario = await load('load: backlog', override)
      expect(valuesOf(scenario, 'rate')).toEqual([100, 200])
      expect(scenario.points[0].settings).toMatchObject({ load: 'paced', durationMs: 10_000 })
    },
  )

  test('load=replay drops the rate', async () => {
    expect((await load('load: { rate: 5, duration: 1s }', 'load=replay')).fixed).toMatchObject({
      load: 'replay',
      rate: null,
    })
  })

  test.each([
    ['comitPeriod=1s', '--set comitPeriod=1s: unknown setting "comitPeriod". Did you mean "commitPeriod"?'],
    ['repeats=many', '--set repeats=many: repeats:'],
    ['acks', 'write it as key=value'],
    ['acks=', 'has no values'],
  ])('%s is refused', async (override, message) => {
    await expect(load(CLEAN, override)).rejects.toThrow(message)
  })
})

test.each(builtInNames())(
  'the built-in scenario %s loads, and is the same when read back from a stored run',
  async (name) => {
    const { scenario, document } = await loadScenario(name, ['acks=all,1'])
    const stored = JSON.parse(JSON.stringify({ scenario, document }))
    expect(reloadScenario(stored, '.', []).scenario).toEqual(scenario)
  },
)

test('the shipped JSON schema is up to date (npm run schema writes it)', () => {
  expect(JSON.parse(readFileSync('scenarios/schema.json', 'utf8'))).toEqual(scenarioJsonSchema())
})

test('an amount reads the same in any unit, case and spacing', async () => {
  await fc.assert(
    fc.property(fc.integer({ min: 1, max: 3600 }), fc.constantFrom('', ' '), fc.boolean(), (count, space, isUpper) => {
      const spell = (unit) => `${count}${space}${isUpper ? unit.toUpperCase() : unit}`
      expect(readSetting('commitPeriod', spell('s')).value).toBe(readSetting('commitPeriod', `${count * 1000}ms`).value)
      expect(readSetting('maxUncommitted', spell('kB')).value).toBe(count * 125)
      expect(readSetting('kafkaBuffer', spell('KiB')).value).toBe(count * 1024)
    }),
  )
})

test('any text gives a scenario or an InputError', async () => {
  const word = fc.constantFrom(
    'sweep',
    'load',
    'rate',
    'input',
    'herd',
    'native',
    'kafka',
    '__proto__',
    ':',
    ': ',
    '\n',
    '  ',
    '[',
    ']',
    '{',
    '}',
    ',',
    '1',
    '- ',
    '*a',
    '&a ',
  )
  const file = join(scratch(), 's.yaml')
  await fc.assert(
    fc.property(fc.array(word, { maxLength: 12 }), async (words) => {
      await writeFile(file, words.join(''))
      const outcome = await loadScenario(file).catch((error) => error)
      expect(outcome instanceof InputError || outcome.scenario.points.length > 0).toBe(true)
    }),
    { numRuns: 400 },
  )
})
