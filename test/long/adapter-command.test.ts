import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { addressText } from '../../src/model/endpoint.ts'
import { progressModes } from '../../src/model/program.ts'
import { seededRandom, shuffled } from '../../src/model/random.ts'
import { sleep } from '../../src/model/time.ts'
import { hbaseServer } from '../../src/services/hbase/server.ts'
import { kafkaServer } from '../../src/services/kafka/server.ts'
import { loadSink } from '../../src/sinks/sinks.ts'
import { start, startProgram } from '../support/command.ts'
import { descendantsOf, isRunning, unlessGone } from '../support/descendants.ts'
import { bundleInto, eventually, numbers, openTopic, valuesIn } from '../support/flow-commands.ts'
import { scratch } from '../support/scratch.ts'
import { freshName, never, openTestServers } from '../support/test-servers.ts'

const SEED = process.env.KILL_SEED ?? '1'
/** It always holds records that it has read, and prints half lines, so a commit that ran ahead would lose some. */
const SLOW_CAT = `
let printed = Promise.resolve()
process.stdin.on('data', (bytes) => {
  const due = new Promise((resolve) => setTimeout(resolve, 150))
  printed = printed.then(() => due).then(async () => {
    process.stdout.write(bytes.subarray(0, -3))
    await new Promise((resolve) => setTimeout(resolve, 5))
    process.stdout.write(bytes.subarray(-3))
  })
})`

let servers
let broker
beforeAll(async () => {
  servers = await openTestServers()
  broker = (await servers.start(kafkaServer)).endpoint
})
afterAll(() => servers.close())

const commandOf = (pid) => unlessGone(() => readFileSync(`/proc/${pid}/cmdline`, 'utf8'), '')
const descendantsRunning = ({ child }, text) => descendantsOf(child.pid).filter((pid) => commandOf(pid).includes(text))
const SLOW_CAT_COMMAND = [process.execPath, 'slow-cat.mjs']

/** A program that is run once for each chunk may be gone before the signal comes, so this tries until one dies. */
async function killOne(run, text, hasNoticed) {
  await eventually(() => {
    if (hasNoticed()) return true
    for (const pid of descendantsRunning(run, text).slice(0, 1)) unlessGone(() => process.kill(pid, 'SIGKILL'))
    return false
  }).toBe(true)
}

test.each(progressModes)(
  'with progress %s, kill -9 of the program or the adapter loses no record',
  async (progress) => {
    const random = seededRandom(SEED, progress)
    const input = await openTopic(broker, 2)
    const [id, output] = [freshName('id'), freshName('output')]
    const tuning = { commitPeriod: '20ms', restarts: 100, restartDelay: '10ms' }
    const config = { id, kafka: addressText(broker), command: SLOW_CAT_COMMAND, progress, ...tuning }
    const cwd = scratch({
      'slow-cat.mjs': SLOW_CAT,
      'a.json': JSON.stringify({ ...config, inputs: [input.topic], outputs: [output] }),
    })
    const startAdapter = () => start(cwd, ['adapter', 'a.json', '--member', 'one'])
    const count = (run, word) => run.output.stderr.split(`${id}: ${word}`).length - 1

    const sent = []
    let isSending = true
    const sending = (async () => {
      for (; isSending; await sleep(20)) {
        const values = numbers(20, sent.length).map((number) => `record ${number}.`)
        sent.push(...values)
        await input.send(values)
      }
    })()
    let run = startAdapter()
    const killAdapter = async () => {
      const programs = descendantsOf(run.child.pid)
      run.child.kill('SIGKILL')
      await run.ended
      await eventually(() => programs.filter(isRunning)).toEqual([])
      run = startAdapter()
      await eventually(() => run.output.stderr).toMatch(/running|finished/)
    }
    await run.printed('running')
    for (const victim of shuffled(['program', 'program', 'program', 'adapter'], random)) {
      await sleep(600 * random())
      const restarts = count(run, 'restarting')
      if (victim === 'adapter') await killAdapter()
      else await killOne(run, SLOW_CAT_COMMAND.join('\0'), () => count(run, 'restarting') > restarts)
    }
    isSending = false
    await sending
    // The last kill comes while the end of input is on its way through.
    await input.end()
    await sleep(250 * random())
    await killAdapter()

    const { code, stderr } = await run.ended
    expect(code, stderr).toBe(0)
    expect([...new Set(await valuesIn(broker, output))].toSorted()).toEqual([...sent, id].toSorted())
  },
)

test('a flow that allows restarts outlives a killed adapter, and says that output may repeat', async () => {
  const flow = {
    runtime: 'process',
    kafka: addressText(broker),
    source: { file: 'in.txt', topic: 'in', rate: 500 },
    steps: { slow: { command: SLOW_CAT_COMMAND, progress: 'line', restarts: 1, inputs: 'in', outputs: 'out' } },
    results: 'out',
  }
  const cwd = scratch({ 'slow-cat.mjs': SLOW_CAT, 'in.txt': numbers(1000).join('\n'), 'f.json': JSON.stringify(flow) })
  const run = start(cwd, ['flow', 'f.json'])
  await eventually(() => run.output.stdout).toContain('100\n')
  process.kill(descendantsRunning(run, 'step-main.js')[0], 'SIGKILL')
  const { code, stdout, stderr } = await run.ended
  expect([code, stderr]).toEqual([0, expect.stringContaining('slow read some input again')])
  expect([...new Set(stdout.trim().split('\n'))]).toEqual(numbers(1000))
})

test('a flow starts the store that it needs, and copies the typed rows out before that goes', async () => {
  const table = { store: 'cassandra', table: 'squares', columns: { name: 'text', square: 'integer' } }
  const flow = {
    runtime: 'process',
    kafka: addressText(broker),
    source: { file: 'in.txt', topic: 'in' },
    steps: { square: { command: ['awk', '{ print "n" $1 "\\t" $1 * $1 }'], inputs: 'in', outputs: table } },
    results: { table: 'squares' },
  }
  const cwd = scratch({ 'in.txt': '3\n4\n', 'f.json': JSON.stringify(flow) })
  const { code, stdout, stderr } = await start(cwd, ['flow', 'f.json']).ended
  expect(code, stderr).toBe(0)
  expect(stdout.trim().split('\n').map(JSON.parse)).toMatchObject([
    { name: 'n3', square: 9 },
    { name: 'n4', square: 16 },
  ])
})

test('the one-file adapter creates a missing HBase table, and a second one adds to it', async () => {
  const { endpoint } = await servers.start(hbaseServer)
  const cwd = scratch()
  const bundle = await bundleInto(cwd)
  for (const value of ['1.5', '2.5']) {
    const input = await openTopic(broker)
    await input.send([value])
    await input.end()
    const config = {
      id: freshName('id'),
      kafka: addressText(broker),
      stores: { hbase: addressText(endpoint) },
      command: ['cat'],
      inputs: input.topic,
      outputs: { store: 'hbase', table: 'loads', columns: { load: 'double' } },
    }
    const file = join(scratch({ 'a.json': JSON.stringify(config) }), 'a.json')
    const { code, stderr } = await startProgram([process.execPath, bundle, file], { cwd }).ended
    expect(code, stderr).toBe(0)
  }
  const table = [{ name: 'load', type: 'double' }]
  const values = []
  const place = { kind: 'hbase', endpoint, broker, name: 'loads', table, partitions: 1 }
  for await (const rows of (await loadSink('hbase')).read(place, never))
    values.push(...rows.map((row) => row.values[0]))
  expect(values.toSorted()).toEqual([1.5, 2.5])
})
