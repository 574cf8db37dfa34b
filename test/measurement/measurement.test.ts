import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { sleep } from '../../src/model/time.ts'
import { simulateCommits } from '../../src/sweep/commit-simulation.ts'
import { catWorkload } from '../support/cat-workload.ts'
import { herd, openTestBench } from '../support/test-bench.ts'

let bench
beforeAll(async () => {
  bench = await openTestBench({ patienceMs: 4000 })
  await bench.trial(await herd(1, 200))
})
afterAll(() => bench.close())

const ids = (...seqs) => seqs.map((seq) => ({ partition: 0, seq }))

/** When each run of buckets with new rows began. */
function burstStarts({ stepMs, seen }, quietMs) {
  const times = seen.flatMap((samples, bucket) => (samples > (seen[bucket - 1] ?? 0) ? [bucket * stepMs] : []))
  return times.filter((ms, index) => index === 0 || ms - times[index - 1] > quietMs)
}

describe('the commit law, on real Kafka (runtime: process)', () => {
  test('one animal under a limit that binds goes in N ÷ limit bursts, a period apart', async () => {
    const trial = await bench.trial(
      await herd(1, 50),
      { maxUncommitted: 1000, commitPeriodMs: 800 },
      { commitPhase: 0 },
    )
    expect(trial.status).toBe('ok')
    const starts = burstStarts(trial.detail.series, 300)
    expect(starts.map((ms) => Math.round(ms / 800))).toEqual([0, 1, 2, 3, 4])
    const { seen, stepMs } = trial.detail.series
    expect([0, 1, 2, 3].map((burst) => seen[Math.floor((burst * 800 + 600) / stepMs)])).toEqual([
      1000, 2000, 3000, 4000,
    ])
  })

  test('several animals need the bursts that the simulation foretells, which are more', async () => {
    const trial = await bench.trial(
      await herd(5, 10),
      { maxUncommitted: 1200, commitPeriodMs: 500 },
      { commitPhase: 0 },
    )
    const { bursts } = await simulateCommits(trial.input, 5000, 1200)
    expect(bursts).toBeGreaterThan(Math.ceil(5000 / 1200))
    expect(Math.round(trial.processingMs / 500)).toBe(bursts - 1)
  })

  test('with no limit the period makes no difference: every row is stored before the first commit', async () => {
    for (const commitPeriodMs of [3000, 60_000]) {
      const trial = await bench.trial(await herd(1, 50), { commitPeriodMs }, { commitPhase: 0 })
      expect(trial.status).toBe('ok')
      expect(trial.processingMs).toBeLessThan(3000)
    }
  })
})

describe('the measurement can fail (runtime: process)', () => {
  // Reads each line before the next arrives, which mawk does not.
  const filter = (body) => [
    process.execPath,
    '-e',
    `require('readline').createInterface(process.stdin).on('line', (line) => {
      const [mark, digits, text] = line.split('\\t'), seq = Number(digits), print = console.log
      ${body}
    })`,
  ]

  test('rows that are dropped, doubled or altered on their way into Cassandra are reported with their ids', async () => {
    const command = filter(`
      if (seq === 7 || seq === 100) print(mark)
      else print(seq === 31 ? line + '!' : line)
      if (seq === 12 || seq === 13) print(line)`)
    const trial = await bench.trial(catWorkload({ lines: 100, command }), { sink: 'cassandra', commitPeriodMs: 100 })
    expect(trial).toMatchObject({
      status: 'incorrect',
      processingMs: null,
      rows: { expected: 100, lost: 2, duplicated: 2, wrong: 1 },
    })
    expect(trial.detail.badRows.cassandra).toEqual({ lost: ids(7, 100), duplicated: ids(12, 13), wrong: ids(31) })
    expect(trial.reason).toContain('2 lost of 100 rows (0:7, 0:100)')
  })

  test('a dropped last row is incorrect, and not merely late', async () => {
    const command = filter('print(seq === 50 ? mark : line)')
    const trial = await bench.trial(catWorkload({ lines: 50, command }), { commitPeriodMs: 100 })
    expect(trial).toMatchObject({ status: 'incorrect', rows: { lost: 1 } })
  })

  test('identical duplicates are counted, and leave the trial ok', async () => {
    const trial = await bench.trial(
      catWorkload({ lines: 50, command: filter('print(line); if (seq === 5) print(line)') }),
    )
    expect(trial).toMatchObject({ status: 'ok', rows: { lost: 0, duplicated: 1, wrong: 0 } })
  })

  test('a program that holds its output back is a stall that names the limit and the buffering', async () => {
    const command = filter('if (seq === 0) print(line)')
    const trial = await bench.trial(catWorkload({ lines: 100, command }), { maxUncommitted: 10, commitPeriodMs: 100 })
    expect(trial).toMatchObject({ status: 'stalled', processingMs: null, rows: { lost: 100 } })
    expect(trial.reason).toMatch(/limit of 10 .* buffering/)
  })

  test('a program that exits gives its code and the end of its stderr, and the next trial is unharmed', async () => {
    const command = filter(`print(line); if (seq === 3) { console.error('no more hay'); process.exit(7) }`)
    const trial = await bench.trial(catWorkload({ lines: 100, command }))
    expect(trial).toMatchObject({ status: 'failed', exitCode: 7, reason: expect.stringContaining('no more hay') })
    expect((await bench.trial(catWorkload())).status).toBe('ok')
  })

  test('a program that marks records it was not given is refused', async () => {
    const trial = await bench.trial(catWorkload({ lines: 10, command: filter(`print(seq ? '0:500' : line)`) }))
    expect(trial).toMatchObject({
      status: 'failed',
      reason: expect.stringContaining('marks a record that it was not given'),
    })
  })

  test('pausing the broker for 3 s shows in p99', async () => {
    const { running } = (await bench.stageFor()).brokers[0]
    const pause = async () => {
      await sleep(1000)
      running.pause()
      await sleep(3000)
      running.resume()
    }
    const onEvent = (name) => name === 'load starts' && pause()
    const trial = await bench.trial(await herd(3, 5), { rate: 10_000, durationMs: 8000 }, { onEvent })
    expect(trial.status).toBe('ok')
    expect(trial.latencyMs.p99).toBeGreaterThan(2700)
    expect(trial.latencyMs.p50).toBeLessThan(trial.latencyMs.p99 / 2)
    // The source kept its schedule, so it is not to blame.
    expect(trial.warnings).not.toContain('limited-by-source')
  })

  test('an impossible rate is reported as limited by the source', async () => {
    const trial = await bench.trial(await herd(1, 20), { rate: 500_000_000, durationMs: 100 })
    expect(trial.status).toBe('ok')
    expect(trial.warnings).toContain('limited-by-source')
    expect(trial.rate.achieved).toBeLessThan(trial.rate.offered / 10)
  })

  test('a broker restart in mid-trial loses no row', async () => {
    const { running } = (await bench.stageFor()).brokers[0]
    const onEvent = (name) => name === 'load starts' && sleep(700).then(() => running.restart())
    const trial = await bench.trial(
      await herd(7, 5),
      { rate: 5000, durationMs: 3000, partitions: 2, commitPeriodMs: 20_000 },
      { onEvent },
    )
    expect(trial).toMatchObject({ status: 'ok', rows: { lost: 0, wrong: 0 } })
    expect(trial.latencyMs.max).toBeGreaterThan(1000)
  })

  test('an adapter with too small a heap is out of memory, and the broker stays up', async () => {
    const [broker] = (await bench.stageFor()).brokers
    expect((await bench.trial(catWorkload(), { processorMemoryBytes: 6e6 })).status).toBe('out-of-memory')
    expect((await bench.stageFor()).brokers[0].id).toBe(broker.id)
  })

  test('a broker with too small a heap is out of memory, with the end of its log', async () => {
    const trial = await bench.trial(catWorkload(), { brokerMemoryBytes: 8e6 })
    expect(trial).toMatchObject({ status: 'out-of-memory', reason: expect.stringContaining('OutOfMemoryError') })
  })
})
