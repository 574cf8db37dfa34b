import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { listTopics } from '../../src/kafka/admin.ts'
import { herd, openTestBench } from '../support/test-bench.ts'

let bench
let cows
beforeAll(async () => {
  bench = await openTestBench({ patienceMs: 60_000 })
  cows = await herd(7, 6)
})
afterAll(() => bench.close())

const load = { rate: 14_000, durationMs: 2000, commitPeriodMs: 200, partitions: 4 }
const stepwise = {
  backpressure: 'stepwise',
  backpressureQueue: 16,
  backpressureSensitivityMs: 20,
  backpressureHold: 2,
  backpressureLevels: 2,
  sinkRate: 100,
}
const reflow = { retry: 'reflow', retryMaxAge: 3, retryPauseMs: 50, poisonEvery: 25 }
const replace = {
  scaling: 'replace',
  scalingWindowMs: 100,
  scalingHistory: 3,
  scalingTimeoutMs: 20,
  scalingMeanLimit: 0,
  rowWaitMs: 10,
}

describe('in a trial with seven staggered animals, whose adapter is killed (runtime: process)', () => {
  test.each([
    ['stepwise backpressure', stepwise, ['signals']],
    ['reflow', reflow, ['copies']],
    ['replacement', replace, ['replacements']],
    [
      'all three',
      { ...stepwise, ...reflow, ...replace, backpressureMinRate: 5000 },
      ['signals', 'copies', 'replacements'],
    ],
  ])('%s acts, and no row is lost or wrong', async (_, settings, acted) => {
    const trial = await bench.trial(cows, { ...load, ...settings, fault: 'kill-processor' })
    expect(trial).toMatchObject({ status: settings.poisonEvery ? 'partial' : 'ok', rows: { lost: 0, wrong: 0 } })
    // Three partitions have about 80 rows, and one about 40.
    expect(trial.rows.dead).toBe(settings.poisonEvery ? 10 : 0)
    expect(Object.keys(trial.mechanisms).filter((key) => trial.mechanisms[key] > 0)).toEqual(acted)
  })
})

test("reflow's topics go with their trial (runtime: process)", async () => {
  const trial = await bench.trial(cows, { retry: 'reflow', retryPauseMs: 50, fault: 'flaky-sink', flakyPercent: 30 })
  expect(trial).toMatchObject({ status: 'ok', rows: { lost: 0, dead: 0 } })
  const { broker } = await bench.stageFor()
  // A broker's list of topics lags behind a deletion.
  const left = async () => (await listTopics(broker)).filter((name) => name.startsWith('kb'))
  await expect.poll(left, { timeout: 10_000 }).toEqual([])
})

describe.each(['adapter', 'storm', 'samza'])('plain %s meets the same trouble (runtime: process)', (processor) => {
  const trialWith = (changes) => bench.trial(cows, { processor, commitPeriodMs: 100, ...changes })

  // The input has 42 rows.
  test.each([{ sinkRate: 40 }, { rowWaitMs: 25 }])('%j takes a second at least', async (trouble) => {
    const trial = await trialWith(trouble)
    expect(trial).toMatchObject({ status: 'ok', mechanisms: null })
    expect(trial.processingMs).toBeGreaterThan(1000)
  })

  test('a poisonous row stalls it', async () => {
    const trial = await trialWith({ poisonEvery: 40, patienceMs: 2000 })
    expect(trial.status).toBe('stalled')
    expect(trial.detail.badRows.kafka.lost).toContainEqual({ partition: 0, seq: 40 })
  })
})
