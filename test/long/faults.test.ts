import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { processorNames } from '../../src/model/settings.ts'
import { herd, openTestBench } from '../support/test-bench.ts'

let bench
let cows
beforeAll(async () => {
  bench = await openTestBench({ patienceMs: 60_000 })
  cows = await herd(7, 6)
})
afterAll(() => bench.close())

const whole = { status: 'ok', reason: null, rows: { lost: 0, wrong: 0 } }

// One trial writes to every store, and each is judged by itself.
describe.each(processorNames)('%s, with seven staggered animals and each store (runtime: process)', (processor) => {
  const trialWith = (changes) =>
    bench.trial(cows, {
      processor,
      sink: 'cassandra+hbase+druid+kafka',
      rate: 7000,
      durationMs: 3000,
      commitPeriodMs: 1000,
      ...(processor === 'samza' ? { maxUncommitted: null } : {}),
      ...changes,
    })

  test('loses no row when writes fail or time out, and a timed-out write shows as a duplicate', async () => {
    const trial = await trialWith({ fault: 'flaky-sink', flakyPercent: 20 })
    expect(trial).toMatchObject({ ...whole, fault: null, recoveryMs: null })
    for (const { rows } of Object.values(trial.stores)) expect(rows.duplicated).toBeGreaterThan(0)
  })

  test('loses no row when the stores pause', async () => {
    const trial = await trialWith({ fault: 'pause-sink', pauseMs: 1500 })
    expect(trial).toMatchObject(whole)
    expect(trial.recoveryMs).toBeGreaterThanOrEqual(1500)
  })

  test('loses no row when it is killed, and writes again what it had not committed', async () => {
    const trial = await trialWith({ fault: 'kill-processor' })
    expect(trial).toMatchObject(whole)
    expect(trial.replayed).toBeGreaterThan(0)
    expect(trial.recoveryMs).toBeGreaterThan(0)
  })

  test('loses no row when the broker is killed', async () => {
    const trial = await trialWith({ fault: 'kill-broker' })
    expect(trial).toMatchObject(whole)
    expect(trial.recoveryMs).toBeGreaterThan(1000)
  })
})
