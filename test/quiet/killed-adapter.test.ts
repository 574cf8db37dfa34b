import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { herd, openTestBench } from '../support/test-bench.ts'

let bench
let cows
beforeAll(async () => {
  bench = await openTestBench({ patienceMs: 60_000 })
  cows = await herd(7, 6)
})
afterAll(() => bench.close())

describe('a killed adapter (runtime: process)', () => {
  test('replays rate × period ÷ 2 on average, and its duplicates bear that out', async () => {
    const settings = { fault: 'kill-processor', rate: 20_000, durationMs: 3000, commitPeriodMs: 2000 }
    const trials = []
    for (const commitPhase of [0.25, 0.5, 0.75]) trials.push(await bench.trial(cows, settings, { commitPhase }))
    const mean = (of) => trials.reduce((sum, trial) => sum + of(trial), 0) / trials.length
    expect(Math.abs(mean(({ replayed }) => replayed) / 20_000 - 1)).toBeLessThan(0.2)
    expect(Math.abs(mean(({ rows, replayed }) => (100 * rows.duplicated) / replayed) - 1)).toBeLessThan(0.2)
  })

  test('finishes a backlog', async () => {
    const settings = { fault: 'kill-processor', load: 'backlog', maxUncommitted: 1000, commitPeriodMs: 200 }
    const trial = await bench.trial(cows, settings)
    expect(trial).toMatchObject({ status: 'ok', rows: { lost: 0, wrong: 0 } })
    expect(trial.fault.atMs + trial.recoveryMs).toBeLessThanOrEqual(trial.processingMs + 10)
    expect(trial.recoveryMs).toBeGreaterThan(trial.fault.undoneMs - trial.fault.atMs)
  })
})
