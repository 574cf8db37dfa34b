import { spawn } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import kafkajs from 'kafkajs'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { packageFile } from '../../src/model/package-file.ts'
import { progressModes } from '../../src/model/program.ts'
import { nowMs, sleep } from '../../src/model/time.ts'
import { kafkaServer } from '../../src/services/kafka/server.ts'
import { committedOffsets, numbered, testAdapter, testPlace, testTopic } from '../support/adapter-rig.ts'
import { isRunning } from '../support/descendants.ts'
import { scratch } from '../support/scratch.ts'
import { freshName, openTestServers } from '../support/test-servers.ts'

process.env.KAFKAJS_NO_PARTITIONER_WARNING = '1'
let servers
let broker
let client
beforeAll(async () => {
  servers = await openTestServers()
  broker = (await servers.start(kafkaServer)).endpoint
  client = new kafkajs.Kafka({ brokers: [`${broker.host}:${broker.port}`], logLevel: kafkajs.logLevel.NOTHING })
})
afterAll(() => servers.close())

const soon = (read) => expect.poll(read, { timeout: 60_000, interval: 20 })
const sh = (script, ...args) => ['sh', '-c', script, 'sh', ...args]
const warningsOf = ({ events }) => events.flatMap(({ message }) => message ?? []).join('\n')

/** One topic into another through stdin and stdout, unless `start` is told otherwise. */
async function step(values = [], partitions = 1) {
  const [input, output] = await Promise.all([testTopic(broker, partitions), testTopic(broker, partitions)])
  await input.send(values)
  const group = freshName('group')
  const start = (command, progress, { from = {}, to = {}, program = {}, ...options } = {}) =>
    testAdapter({
      broker,
      group,
      program: { command, progress, ...program },
      inputs: [{ via: 'stdin', topic: input.name, ...from }],
      outputs: [{ via: 'stdout', topic: output.name, ...to }],
      ...options,
    })
  return { input, output, group, start, committed: () => committedOffsets(broker, group, input.name) }
}

async function endedStep(values) {
  const made = await step(values)
  await made.input.end()
  return made
}

async function finished(adapter) {
  const ending = await adapter.done
  if (ending !== 'finished') throw adapter.failure ?? new Error(ending)
  return adapter
}

async function failureOf(adapter) {
  expect(await adapter.done).toBe('failed')
  return adapter.failure.message
}

describe.each(progressModes)('progress %s, on real Kafka (runtime: process)', (progress) => {
  test('passes bytes through unchanged, passes the end on, and has nothing to do when started again', async () => {
    const values = ['', '\xff\xfe\0 \xe9\r', '\ttab', 'x'.repeat(300_000), ...numbered(5000)]
    const { output, group, start, committed } = await endedStep(values)
    const adapter = await finished(start(['cat', '/dev/stdin'], progress))
    expect(await output.read()).toEqual([[...values, `END ${group}`]])
    expect(await committed()).toEqual([values.length + 1])
    expect(adapter.events.map(({ state }) => state)).toEqual(['ready', 'running', 'finished'])
    const bytes = values.join('').length
    expect(adapter.statistics()).toMatchObject({
      recordsIn: 5004,
      recordsOut: 5004,
      bytesIn: bytes,
      bytesOut: bytes,
      lag: 0,
    })
    await finished(start(['false'], progress))
    expect(await output.values()).toEqual(values)
  })

  test('gives each row the same seq after crashes, and keeps the canary from the program', async () => {
    const { input, start } = await step([], 2)
    const { place, rows } = await testPlace(broker, 2)
    for (const partition of [0, 1]) await input.send(['hidden', ...numbered(40, 1)], partition)
    await input.end()
    // It is killed in mid-line at 15 and at 30, once each.
    const script = `while read -r line; do case $line in *15|*30) mkdir "$1/\${line##*[!0-9]}" && printf half && kill -9 $$;; esac; echo "$line"; done`
    const options = {
      to: { topic: undefined, places: [place] },
      canary: ['canary'],
      instances: 2,
      maxUncommitted: 7,
      restarts: 2,
    }
    const adapter = await finished(start(sh(script, scratch()), progress, options))
    const expected = (partition) => ['canary', ...numbered(40, 1)].map((text, seq) => `${partition}:${seq} ${text}`)
    expect(await rows()).toEqual([...expected(0), ...expected(1)])
    expect(adapter.events).toContainEqual(
      expect.objectContaining({ state: 'restarting', reason: expect.stringContaining('SIGKILL') }),
    )
  })
})

describe('programs as they really are, on real Kafka (runtime: process)', () => {
  test.each([
    ['C', ['tr', 'a', 'b']],
    ['Python', ['python3', '-c', 'import sys\nfor line in sys.stdin: print(line.strip().replace("a", "b"))']],
  ])('one in %s that buffers its output is made to flush', async (_, command) => {
    const { output, start, committed } = await step(['a'])
    start(command, 'line')
    await soon(committed).toEqual([1])
    expect(await output.values()).toEqual(['b'])
  })

  test('one that cannot be flushed is told of as buffering, and its lag and latency are measured', async () => {
    const { input, output, start } = await step(numbered(5))
    const adapter = start(['tr', 'a', 'b'], 'line', { program: { flush: false } })
    await soon(() => adapter.statistics().stall).toMatch(/buffering is the latency/)
    await input.end()
    await finished(adapter)
    expect(await output.values()).toEqual(numbered(5))
    await soon(() => adapter.statistics().latencyMs?.p50).toBeGreaterThan(990)
    expect(adapter.statistics().transferMs.p50).toBeGreaterThan(0)
  })

  test('one that reads and prints nothing for long is busy, not hung, and its lag goes on growing', async () => {
    const values = numbered(4).map((digit) => digit.repeat(900_000))
    const { input, output, start } = await step(values)
    const gate = join(scratch(), 'gate')
    const adapter = start(sh('until [ -e "$1" ]; do sleep 0.05; done; cat', gate), 'whole')
    await soon(() => adapter.statistics().stall).toMatch(/not reading stdin/)
    const { lag } = adapter.statistics()
    await input.send(numbered(10))
    await soon(() => adapter.statistics().lag).toBe(lag + 10)
    spawn('mkdir', [gate])
    await input.end()
    await finished(adapter)
    expect(await output.values()).toEqual([...values, ...numbered(10)])
  })

  test('one that floods stderr is not held up, and the end of it is kept', async () => {
    const { output, start } = await endedStep(['a'])
    const adapter = await finished(start(sh('yes | head -c 30000000 >&2; echo last >/dev/stderr; cat'), 'whole'))
    expect(await output.values()).toEqual(['a'])
    expect(adapter.statistics().stderr).toMatch(/^[y\n]{4091}last\n$/)
  })

  test('one that exits in mid-line gives no half record, and is restarted up to the limit', async () => {
    const { output, start, committed } = await step(['a', 'poison'])
    const script = 'while read -r x; do [ $x = a ] || { printf half; echo choked >&2; exit 3; }; echo $x; done'
    const adapter = start(sh(script), 'line', { restarts: 2 })
    expect(await failureOf(adapter)).toMatch(/exited with code 3.*\n {2}choked/)
    expect(adapter.events.at(-1)).toMatchObject({ state: 'failed', exitCode: 3 })
    expect(adapter.statistics().restarts).toBe(2)
    expect(await output.read()).toEqual([['a']])
    expect(await committed()).toEqual([1])
  })

  test('one that ends well needs no newline after its last line', async () => {
    const { output, start } = await endedStep(['a', 'b'])
    await finished(start(['tr', '-d', '\n'], 'whole'))
    expect(await output.values()).toEqual(['ab'])
  })

  test.each(['whole', 'chunk'])('one that never opens its input pipe settles nothing in %s', async (progress) => {
    const { start, committed } = await endedStep(['a'])
    const adapter = start(sh('sleep 0.3', '{{in}}'), progress, { from: { via: 'pipe', name: 'in' } })
    expect(await failureOf(adapter)).toMatch(/code 0 before it had read all of \S+ from in/)
    expect(await committed()).toEqual([0])
  })

  test('one that never opens its output pipe finishes with no output', async () => {
    const { output, group, start } = await endedStep(['a'])
    await finished(start(sh('cat', '{{out}}'), 'whole', { to: { via: 'pipe', name: 'out' } }))
    expect(await output.read()).toEqual([[`END ${group}`]])
  })

  test('one that opens its pipes again for each line loses nothing', async () => {
    const { output, start } = await endedStep(numbered(20))
    const pipes = { from: { via: 'pipe', name: 'in' }, to: { via: 'pipe', name: 'out' } }
    await finished(start(sh('while read -r x <"$1"; do echo "$x" >"$2"; done', '{{in}}', '{{out}}'), 'line', pipes))
    expect(await output.values()).toEqual(numbered(20))
  })

  test('eight pipes work at once, read one after another', async () => {
    const steps = await Promise.all([0, 1, 2, 3].map((index) => endedStep(numbered(20_000, index * 100_000))))
    const script = steps.map((_, index) => `cat {{in${3 - index}}} >{{out${3 - index}}}`).join(';')
    const inputs = steps.map(({ input }, index) => ({ via: 'pipe', name: `in${index}`, topic: input.name }))
    const outputs = steps.map(({ output }, index) => ({ via: 'pipe', name: `out${index}`, topic: output.name }))
    await finished(steps[0].start(sh(script), 'whole', { inputs, outputs }))
    for (const [index, { output }] of steps.entries())
      expect(await output.values()).toEqual(numbered(20_000, index * 100_000))
  })

  test.each([
    ['whole', ['d', 'c', 'b', 'a']],
    ['chunk', ['b', 'a', 'd', 'c']],
  ])('one that needs ordinary files gets them in %s', async (progress, expected) => {
    const { output, start } = await endedStep(['a', 'b', 'c', 'd'])
    const options = { from: { via: 'file', name: 'in.txt' }, to: { via: 'file', name: 'out.txt' }, maxUncommitted: 2 }
    await finished(start(sh('test -f {{in.txt}} && sort -r -o {{out.txt}} {{in.txt}}'), progress, options))
    expect(await output.values()).toEqual(expected)
  })

  test('a command that does not exist fails at once, by name', async () => {
    const adapter = (await step()).start(['no-such-program'], 'whole', { restarts: 5 })
    expect(await failureOf(adapter)).toMatch(/"no-such-program" cannot be started/)
    expect(adapter.statistics().restarts).toBe(0)
  })

  test('a record with a newline is refused by its offset, and passes with lengths', async () => {
    const { output, start } = await endedStep(['a', 'b\nc', ''])
    expect(await failureOf(start(['cat'], 'chunk'))).toMatch(/offset 1 of partition 0 holds a newline/)
    await finished(start(['cat'], 'marked', { program: { framing: 'length' } }))
    expect(await output.values()).toEqual(['a', 'b\nc', ''])
  })

  test('a line without end is refused at the limit', async () => {
    const adapter = (await step()).start(['cat', '/dev/zero'], 'whole')
    expect(await failureOf(adapter)).toMatch(/line over the limit of 16777216 bytes/)
  })

  test('a filter that claims "line" is found out, and does not commit the end', async () => {
    const { start, committed } = await endedStep(['a', 'b', 'c'])
    expect(await failureOf(start(['grep', 'b'], 'line'))).toMatch(/no line for 2 of its records/)
    expect(await committed()).toEqual([1])
  })

  test("the manual's marked program sums each three records, through a restart", async () => {
    const [, python] = /```python\n(.*?)```/s.exec(readFileSync(packageFile('docs/adapter.md'), 'utf8'))
    expect(python.trim().split('\n').length).toBeLessThanOrEqual(10)
    const { input, start, committed } = await step(numbered(5, 1), 2)
    const { place, rows } = await testPlace(broker, 2, [{ name: 'sum', type: 'double' }])
    const summing = () => start(['python3', '-c', python], 'marked', { to: { places: [place] } })
    await input.send(numbered(3, 10), 1)
    const first = summing()
    await soon(committed).toEqual([3, 3])
    await first.stop()
    await input.send(['6'])
    await input.end()
    await finished(summing())
    expect(await rows()).toEqual(['0:0 6', '0:1 15', '1:0 33'])
  })
})

describe('the adapter and real Kafka (runtime: process)', () => {
  test.each(['line', 'chunk'])('members that join and leave lose and renumber nothing in %s', async (progress) => {
    const { input, output, group, start } = await step([], 4)
    const { place, rows } = await testPlace(broker, 4)
    const member = () => start(['cat'], progress, { to: { places: [place] } })
    let sent = 0
    const sendUntil = async (condition) => {
      for (const endMs = nowMs() + 60_000; !condition(); sent++) {
        expect(nowMs()).toBeLessThan(endMs)
        await Promise.all([sleep(20), ...[0, 1, 2, 3].map((partition) => input.send([String(sent)], partition))])
      }
    }
    const isAtWork = (adapter) => adapter.session?.lanes.length === 2 && adapter.statistics().recordsOut > 10
    const first = member()
    await sendUntil(() => first.statistics().recordsOut > 10)
    const second = member()
    await sendUntil(() => isAtWork(second))
    await first[Symbol.asyncDispose]()
    const third = member()
    await sendUntil(() => isAtWork(second) && isAtWork(third))
    await input.end()
    await Promise.all([second, third].map(finished))
    expect(await rows()).toEqual(
      [0, 1, 2, 3].flatMap((partition) => numbered(sent).map((seq) => `${partition}:${seq} ${seq}`)),
    )
    // No member ends the output while another still has records for it.
    for (const values of await output.read())
      expect(new Set(values.slice(0, values.indexOf(`END ${group}`)))).toEqual(new Set(numbered(sent)))
  })

  test("one partition's unsettled records hold back no other, and a restart begins at them", async () => {
    const { input, output, start, committed } = await step(numbered(30), 2)
    await input.send(numbered(30), 1)
    const first = start(['grep', '-E', '^(1:|0:[0-4]\t)'], 'marked', { maxUncommitted: 10, program: { sockets: true } })
    await soon(committed).toEqual([5, 30])
    await soon(() => first.statistics()).toMatchObject({ lag: 15, stall: expect.stringContaining('limit of 10') })
    await first[Symbol.asyncDispose]()
    start(['cat'], 'marked')
    await soon(committed).toEqual([30, 30])
    expect(await output.read()).toEqual([numbered(30), numbered(30)])
  })

  test('a stop commits what is settled, and an input ends only when all its producers have ended it', async () => {
    const { input, output, start, committed } = await step(['a'])
    await input.end('one')
    await input.end('one')
    await input.send(['b'])
    const member = () => start(['cat'], 'line', { from: { producers: 2 }, commitPeriodMs: 3_600_000 })
    const first = member()
    await soon(() => first.statistics().recordsIn).toBe(2)
    await first.stop()
    expect([first.state, await committed()]).toEqual(['stopped', [4]])
    await input.send(['c'])
    await input.end('two')
    await input.send(['late'])
    expect(warningsOf(await finished(member()))).toMatch(/records after its end, from offset 6/)
    expect(await output.values()).toEqual(['a', 'b', 'c'])
  })

  test('a topic with no end record can be read until the present, and later on from there', async () => {
    const { input, output, start } = await step(['1', '2'], 2)
    const count = () => finished(start(['grep', '-c', ''], 'whole', { from: { until: 'present' } }))
    await count()
    await input.send(['3'])
    await count()
    expect(await output.read()).toEqual([['2', '1'], []])
  })

  test('it waits for topics, reads a null value as empty, and says what retention deleted', async () => {
    const [from, to] = [freshName(), freshName()]
    const program = { command: ['cat'], progress: 'line' }
    const options = {
      broker,
      program,
      inputs: [{ via: 'stdin', topic: from }],
      outputs: [{ via: 'stdout', topic: to }],
    }
    const early = testAdapter(options)
    await soon(() => early.statistics()).toMatchObject({ state: 'starting', stall: expect.stringContaining(to) })
    const output = await testTopic(broker, 1, to)
    await soon(() => early.stall()).toContain(`${from} does not exist`)
    const input = await testTopic(broker, 1, from)
    const [producer, admin] = [client.producer(), client.admin()]
    await Promise.all([producer.connect(), admin.connect()])
    onTestFinished(() => Promise.all([producer.disconnect(), admin.disconnect()]))
    await producer.send({ topic: from, messages: [{ value: 'a' }, { key: 'k', value: null }, { value: 'c' }] })
    await input.end()
    await finished(early)
    // The client deletes only in a topic that it has looked at.
    await admin.fetchTopicOffsets(from)
    await admin.deleteTopicRecords({ topic: from, partitions: [{ partition: 0, offset: '2' }] })
    expect(warningsOf(await finished(testAdapter(options)))).toMatch(/deleted offsets 0 to 1 of partition 0/)
    expect(await output.values()).toEqual(['a', '', 'c', 'c'])
  })

  test('a whole program over several partitions may write to a store only if told that it may', async () => {
    const { input, start } = await step(['a, 1'], 2)
    const table = [
      { name: 'name', type: 'text' },
      { name: 'count', type: 'integer' },
    ]
    const { place, rows } = await testPlace(broker, 2, table)
    await input.send(['"b,c",2'], 1)
    await input.end()
    const to = { places: [place], separator: ',' }
    expect(await failureOf(start(['cat'], 'whole', { to }))).toMatch(/renumbered/)
    await finished(start(['sort', '-t,', '-k3'], 'whole', { to, mayRenumber: true }))
    expect(await rows()).toEqual(['0:0 a|1', '0:1 b,c|2'])
  })

  test('after kill -9 no program, child or pipe is left, and a successor loses nothing', async () => {
    const { input, output, group, start } = await endedStep(['a'])
    const report = join(scratch(), 'report')
    const options = {
      id: 'killed',
      broker,
      group,
      member: 'only',
      program: {
        command: sh('sleep 600 & echo $$ $! {{in}} $KAPPABENCH_ADAPTER_ID >"$1"; wait', report),
        progress: 'whole',
      },
      inputs: [{ via: 'pipe', name: 'in', topic: input.name }],
      outputs: [],
    }
    const script = `import(process.argv[1]).then(({ Adapter }) => new Adapter(JSON.parse(process.argv[2])))`
    const host = spawn(process.execPath, [
      '-e',
      script,
      packageFile('dist/adapter/adapter.js'),
      JSON.stringify(options),
    ])
    onTestFinished(() => host.kill('SIGKILL'))
    await soon(() => existsSync(report) && readFileSync(report, 'utf8')).toMatch(/ killed\n/)
    const [program, child, pipe] = readFileSync(report, 'utf8').split(' ')
    const left = () => [isRunning(program), isRunning(child), existsSync(dirname(dirname(pipe)))]
    expect(left()).toEqual([true, true, true])
    host.kill('SIGKILL')
    await finished(start(['cat'], 'whole', { member: 'only' }))
    await soon(left).toEqual([false, false, false])
    expect(await output.values()).toEqual(['a'])
  })

  test("an adapter with a member's name takes its place without waiting for its session to end", async () => {
    const { start } = await step(['a'])
    const first = start(['cat'], 'whole', { member: 'only' })
    await soon(() => first.state).toBe('running')
    const second = start(['cat'], 'whole', { member: 'only' })
    expect(await failureOf(first)).toMatch(/Another adapter has joined the group \S+ as only/)
    await soon(() => second.state).toBe('running')
  })
})
