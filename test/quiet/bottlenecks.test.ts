import { spawn } from 'node:child_process'
import { availableParallelism } from 'node:os'
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest'
import { bottleneckOf } from '../../src/analysis/bottleneck.ts'
import { defaultSettings } from '../../src/model/settings.ts'
import { sleep } from '../../src/model/time.ts'
import { catWorkload } from '../support/cat-workload.ts'
import { herd, openTestBench } from '../support/test-bench.ts'

// Every trial has the same store, so that it is started once.
const base = { sink: 'cassandra', load: 'backlog' }
const paced = { load: 'paced', rate: 2000, durationMs: 4000 }
let bench
let stage
beforeAll(async () => {
  bench = await openTestBench({ patienceMs: 60_000 })
  await bench.trial(await herd(1, 500), base)
})
beforeEach(async () => {
  stage = await bench.stageFor(base)
})
afterAll(() => bench.close())

/** `disturb` runs from the start of the clock, until its signal aborts. */
async function named(workload, changes, disturb = async (_signal) => {}) {
  const ended = new AbortController()
  let disturbing = Promise.resolve()
  const onEvent = (event) => {
    if (event === 'load starts') disturbing = disturb(ended.signal)
    if (event === 'last row visible') ended.abort()
  }
  try {
    const trial = await bench.trial(workload, { ...base, ...changes }, { onEvent })
    expect(trial.status, trial.reason).toBe('ok')
    const settings = { ...defaultSettings, ...base, ...changes }
    return bottleneckOf([{ ...trial, settings }], availableParallelism())
  } finally {
    ended.abort()
    await disturbing
  }
}

/** Lets a process run for 50 ms at a time, which makes it slow and leaves it idle. */
const throttled =
  ({ running }, pauseMs = 950) =>
  async (signal) => {
    while (!signal.aborted) {
      running.pause()
      await sleep(pauseMs)
      running.resume()
      await sleep(50)
    }
  }

async function burners(signal) {
  // Linux may share cores by session, so each has its own. It ends by itself, should this process die first.
  const spin = 'for (const end = Date.now() + 120000; Date.now() < end; );'
  const children = Array.from({ length: 2 * availableParallelism() }, () =>
    spawn(process.execPath, ['-e', spin], { detached: true, stdio: 'ignore' }),
  )
  await new Promise((resolve) => signal.addEventListener('abort', resolve))
  for (const child of children) child.kill('SIGKILL')
}

describe('a case built to have a bottleneck is named rightly (runtime: process)', () => {
  test('an easy paced load has none', async () => {
    expect(await named(await herd(1, 80), paced)).toMatchObject({ kind: 'none' })
  })

  test('a tiny uncommitted limit', async () => {
    const changes = { maxUncommitted: 1000, commitPeriodMs: 1000 }
    expect(await named(await herd(1, 50), changes)).toMatchObject({ kind: 'commit limit' })
  })

  test('a program that sleeps between reads', async () => {
    const program = `const { readSync, writeSync } = require('fs'), bytes = Buffer.alloc(32768)
      for (let size; (size = readSync(0, bytes)) > 0; Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50))
        writeSync(1, bytes, 0, size)`
    const workload = catWorkload({ lines: 3000, lineBytes: 1000, command: [process.execPath, '-e', program] })
    expect(await named(workload, {})).toMatchObject({ kind: 'processor' })
  })

  test('a throttled store', async () => {
    expect(await named(await herd(1, 50), {}, throttled(stage.stores[0].servers[0], 4000))).toMatchObject({
      kind: 'sink',
    })
  })

  test('a throttled broker', async () => {
    const changes = { kafkaBufferBytes: 32_000 }
    expect(await named(await herd(1, 300), changes, throttled(stage.brokers[0]))).toMatchObject({ kind: 'broker' })
  })

  test('a throttled source', async () => {
    expect(await named(await herd(1, 80), paced, throttled(stage.source))).toMatchObject({ kind: 'source' })
  })

  test('a throttled observer', async () => {
    expect(await named(await herd(1, 80), paced, throttled(stage.observer))).toMatchObject({ kind: 'observer' })
  })

  test('other programs on every core', async () => {
    expect(await named(await herd(5, 500), {}, burners)).toMatchObject({ kind: 'cores' })
  })
})
