import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { processorNames } from '../../src/model/settings.ts'
import { catWorkload } from '../support/cat-workload.ts'
import { herd, openTestBench } from '../support/test-bench.ts'

let bench
let cows
beforeAll(async () => {
  bench = await openTestBench({ patienceMs: 60_000 })
  cows = await herd(7, 6)
})
afterAll(() => bench.close())

const right = (expected) => ({ status: 'ok', reason: null, rows: { expected, lost: 0, duplicated: 0, wrong: 0 } })

describe.each(processorNames)('%s, on real servers (runtime: process), with seven staggered animals', (processor) => {
  const base = { processor, commitPeriodMs: 200, ...(processor === 'samza' ? { maxUncommitted: null } : {}) }

  test.each(['cassandra', 'hbase', 'druid'])('stores the reference rows in %s', async (sink) => {
    expect(await bench.trial(cows, { ...base, sink })).toMatchObject({ ...right(42), samples: 4200 })
  })

  test('takes a backlog into hbase+druid, and the slower store gives the time', async () => {
    const trial = await bench.trial(cows, {
      ...base,
      sink: 'hbase+druid',
      load: 'backlog',
      partitions: 3,
      parallelism: 2,
      compression: 'snappy',
    })
    expect(trial).toMatchObject(right(42))
    expect(trial.effective.source['buffer.memory']).toBe(String(4 * 2 ** 20))
    expect(trial.processingMs).toBe(Math.max(trial.stores.hbase.processingMs, trial.stores.druid.processingMs))
  })

  test('follows a paced load that loops the input, with records that span windows and an empty partition', async () => {
    const trial = await bench.trial(cows, {
      ...base,
      rate: 10_500,
      durationMs: 1200,
      samplesPerRecord: 30,
      partitions: 8,
      compression: 'lz4',
      kafkaBufferBytes: 2000,
    })
    expect(trial).toMatchObject({ ...right(3 * 42), samples: 3 * 4200, processingMs: null })
    expect(trial.effective.source['buffer.memory']).toBe(String(32 * 2 ** 20))
    expect(trial.latencyMs.p50).toBeGreaterThan(0)
    expect(trial.cpuSeconds).toMatchObject({ processor: expect.any(Number), sink: null })
  })
})

describe('a workload with no cows in it (runtime: process)', () => {
  test.each(['kafka', 'cassandra', 'hbase', 'druid'])('goes through cat into %s', async (sink) => {
    expect(
      await bench.trial(catWorkload({ lines: 3000 }), { sink, partitions: 2, parallelism: 2, acks: '1' }),
    ).toMatchObject(right(3000))
  })
})

test('every store gives back a program’s odd values (runtime: process)', async () => {
  const odd = [
    'é\\n"\'<b>\t-9007199254740991\t1e-300',
    '\t0\t-0.0',
    ' 007 \t1\t0.1',
    '["a","b"]\t2\t3',
    '["a","b"]\t2\t3',
  ]
  const keys = {
    workload: { command: ['cat'], progress: 'line' },
    output: { select: 'text', count: 'integer', value: 'double' },
    sink: 'cassandra+hbase+druid+kafka',
  }
  expect(await bench.programTrial(keys, { 'data.txt': odd.join('\n') })).toMatchObject(right(5))
})
