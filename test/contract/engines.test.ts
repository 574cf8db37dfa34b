import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { sleep } from '../../src/model/time.ts'
import { featuresOf } from '../../src/workloads/cows/features.ts'
import { sensorColumns, signalColumns } from '../../src/workloads/cows/sample-format.ts'
import { asStored, contentsOf, driveJob, patiently } from '../support/driven-job.ts'
import { isLoopback, listeners } from '../support/listeners.ts'
import { herd, openTestBench } from '../support/test-bench.ts'

const engines = [
  { processor: 'storm', commitSetting: 'offsetCommitPeriodMs', consumerPrefix: '' },
  { processor: 'samza', commitSetting: 'task.commit.ms', consumerPrefix: 'systems.kafka.consumer.' },
]

let bench
let cows
beforeAll(async () => {
  bench = await openTestBench()
  cows = await herd(5, 8)
})
afterAll(() => bench.close())

async function openJob(changes, task = cows.task, flaky = null) {
  let stage = await bench.stageFor(changes)
  const channel = () => stage.host.channel
  const job = await driveJob({ channel, open: stage.broker, workload: cows, changes, task, flaky })
  const killHost = async () => {
    await bench.pool.stop(changes.processor)
    stage = await bench.stageFor(changes)
  }
  return { ...job, killHost }
}

describe.each(engines)('$processor (runtime: process)', ({ processor, commitSetting, consumerPrefix }) => {
  test('running out of memory under a load is that trial’s result', async () => {
    // The job starts in this heap, and then one fetch is larger than it.
    const cramped = { processor, load: 'backlog', processorMemoryBytes: 64e6, kafkaBufferBytes: 64 * 2 ** 20 }
    const events = []
    const trial = await bench.trial(await herd(10, 160), cramped, { onEvent: (name) => events.push(name) })
    expect(trial).toMatchObject({ status: 'out-of-memory', processingMs: null })
    expect(events).toContain('topic filled')
  })

  test('killed with the windows of staggered animals open, it loses nothing and is not stuck afterwards', async () => {
    const { records, rows } = await contentsOf(cows)
    const last = rows[17]
    const sentFirst = last.records + 7
    // Windows that are stored already reach past the commit, so the restart meets their tails.
    expect(last.settles).toBeLessThan(rows[15].records)

    const job = await openJob({ processor })
    await job.start()
    await job.send(records.slice(0, sentFirst))
    await expect.poll(job.committed, patiently).toBeGreaterThanOrEqual(last.settles)
    await sleep(500)
    expect(await job.committed()).toBe(last.settles)

    await job.killHost()
    await job.send(records.slice(sentFirst))
    await job.start()
    await expect.poll(job.committed, patiently).toBe(records.length + 1)
    expect(await job.rows()).toEqual(asStored(rows))
    const progress = { resumedFrom: [last.settles], read: [records.length + 1], replayed: 0 }
    expect(await job.call('progress')).toMatchObject(progress)
  })

  test.each([1, 30])('failed writes lose no row, with %i samples to a record', async (samplesPerRecord) => {
    const { records, rows } = await contentsOf(cows, samplesPerRecord)
    const job = await openJob({ processor }, cows.task, { share: 0.5, seed: 1, timeoutMs: 20 })
    await job.start()
    await job.send(records)
    await expect.poll(job.committed, patiently).toBe(records.length + 1)
    const written = await job.rows()
    // A write that timed out is repeated.
    expect(written.length).toBeGreaterThan(rows.length)
    expect([...new Set(written.map((row) => JSON.stringify(row)))].map((row) => JSON.parse(row))).toEqual(
      asStored(rows),
    )
    const { replayed, waits } = await job.call('progress')
    expect(replayed > 0).toBe(processor === 'storm')
    expect(waits.writing).toBeGreaterThan(0)
  })

  test('a window is filled by place from repeated and reordered samples, in any spelling of a number', async () => {
    const numbers = ['-0.075862', '1.5e-7', '0.12345678901234568', '9007199254740993', '-12', '4.35', '2E+3']
    const samples = numbers.map((number, place) => {
      const columns = sensorColumns.map((_, column) => (Object.values(signalColumns).includes(column) ? number : ''))
      const position = String(place + 1).padStart(10, '0')
      return [position, '000000001', '00000042', place, numbers.length, place, 'a+b%20%C3%A9', ...columns].join()
    })
    const job = await openJob({ processor })
    await job.start()
    const sent = [samples[3], ...samples.toReversed(), samples[0], samples.join(';')]
    await job.send(sent)
    await expect.poll(job.committed, patiently).toBe(sent.length + 1)
    const { mean_gx, sd_gx } = featuresOf(Float64Array.from(numbers, Number), numbers.length, ['gx'])
    expect((await job.rows()).map(({ values }) => values)).toEqual([
      ['a+b é', 42, numbers.length, mean_gx, sd_gx, mean_gx, sd_gx, expect.any(String)],
    ])
  })

  test('nothing passes a closed gate, and everything passes once it opens', async () => {
    const { records, rows } = await contentsOf(cows)
    const job = await openJob({ processor })
    await job.start()
    await job.call('reachPhase', 0)
    await job.call('hold')
    await job.send(records)
    await sleep(500)
    expect([await job.committed(), await job.rows()]).toEqual([1, []])
    await job.call('release')
    await expect.poll(job.rows, patiently).toEqual(asStored(rows))
  })

  test('the commit reaches the end of each burst, in whatever order its writes finish', async () => {
    const { records, rows } = await contentsOf(await herd(7, 200))
    const job = await openJob({ processor, commitPeriodMs: 20 })
    await job.start()
    let sent = 0
    for (const last of rows.filter((_, index) => index % 21 === 20)) {
      await job.send(records.slice(sent, last.records))
      await expect.poll(job.committed, { ...patiently, interval: 5 }).toBe(last.settles)
      sent = last.records
    }
  })

  test('a native setting overrides the mapped one, and is reported', async () => {
    const { records } = await contentsOf(cows)
    const job = await openJob({ processor, commitPeriodMs: 3_600_000, [`native.${processor}.${commitSetting}`]: 50 })
    expect(await job.start()).toMatchObject({ [commitSetting]: '50' })
    await job.send(records)
    await expect.poll(job.committed, patiently).toBe(records.length + 1)
  })

  test('a misspelt native setting is refused, and so is a workload other than cows', async () => {
    const name = `native.${processor}.${consumerPrefix}max.pol.records`
    await expect((await openJob({ processor, [name]: 5 })).start()).rejects.toThrow(`${name} is not`)
    const ownName = `native.${processor}.${commitSetting.replace('mm', 'm')}`
    await expect((await openJob({ processor, [ownName]: 5 })).start()).rejects.toThrow(`${ownName} is not`)
    const otherTask = await openJob({ processor }, { ...cows.task, name: 'plugs' })
    await expect(otherTask.start()).rejects.toThrow('only the cows workload, not "plugs"')
  })

  test('a record that is no sample fails the job, and is not committed', async () => {
    const job = await openJob({ processor })
    await job.start()
    await job.call('reachPhase', 0)
    await job.send(['moo'])
    await expect
      .poll(() => job.call('progress'), patiently)
      .toMatchObject({
        committed: [1],
        failure: { message: expect.stringContaining('"moo"'), outOfMemory: false },
      })
  })

  test('it listens on loopback only, and a stopped job leaves no topic and writes no row', async () => {
    const job = await openJob({ processor })
    const topicsBefore = await job.topics()
    await job.start()
    await job.call('reachPhase', 0)
    const own = listeners().filter(({ command }) => command.toLowerCase().includes(`kappabench.${processor}host`))
    // Storm has its ZooKeeper.
    expect(own.map(({ host }) => isLoopback(host))).toEqual(processor === 'storm' ? [true] : [])

    await job.call('stop')
    await job.send((await contentsOf(cows)).records)
    await sleep(500)
    expect(await job.rows()).toEqual([])
    expect((await job.topics()).toSorted()).toEqual(topicsBefore.toSorted())
  })
})

describe('the commit law, on real Storm (runtime: process)', () => {
  test('one animal under a limit takes a period for each burst but the first, less the phase', async () => {
    const [records, limit, commitPeriodMs, commitPhase] = [5000, 1000, 1600, 0.5]
    const settings = { processor: 'storm', maxUncommitted: limit, commitPeriodMs }
    const trial = await bench.trial(await herd(1, records / 100), settings, { commitPhase })
    expect(trial.status).toBe('ok')
    const bursts = Math.ceil(records / limit)
    const poll = Number(trial.effective.processor['max.poll.records'])
    expect(Math.ceil(records / (limit + poll - 1))).toBe(bursts)
    const periods = trial.processingMs / commitPeriodMs
    // The margins are the moment between setting the phase and starting the clock, and the last burst's own time.
    expect(periods).toBeGreaterThan(bursts - 1 - commitPhase - 0.1)
    expect(periods).toBeLessThan(bursts - 1 - commitPhase + 0.4)
  })
})
