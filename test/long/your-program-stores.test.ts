import { afterAll, beforeAll, expect, test } from 'vitest'
import { openProgramBench } from '../support/program-bench.ts'

let bench: Awaited<ReturnType<typeof openProgramBench>>
beforeAll(async () => {
  bench = await openProgramBench()
})
afterAll(() => bench.close())

const odd = [
  'é\\n"\'<b>\t-9007199254740991\t1e-300',
  '\t0\t-0.0',
  ' 007 \t1\t0.1',
  '["a","b"]\t2\t3',
  '["a","b"]\t2\t3',
]

test('every store gives back a program’s odd values (runtime: process)', async () => {
  const keys = {
    workload: { command: ['cat'], progress: 'line' },
    output: { select: 'text', count: 'integer', value: 'double' },
    sink: 'cassandra+hbase+druid+kafka',
  }
  const trial = await bench.trial(keys, { 'data.txt': odd.join('\n') })
  expect(trial).toMatchObject({ reason: null, status: 'ok', rows: { expected: 5, lost: 0, wrong: 0, duplicated: 0 } })
})
