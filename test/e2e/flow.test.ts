import { readdirSync, readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { PassThrough } from 'node:stream'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { loadFlow } from '../../src/flow/check-flow.ts'
import { runFlow } from '../../src/flow/run-flow.ts'
import { listTopics } from '../../src/kafka/admin.ts'
import { withAdmin } from '../../src/kafka/admin-client.ts'
import { addressText } from '../../src/model/endpoint.ts'
import { STREAMING_FLAGS } from '../../src/model/node-flags.ts'
import { workRoot } from '../../src/runtimes/cache.ts'
import { kafkaServer } from '../../src/services/kafka/server.ts'
import { BIN, start, startProgram } from '../support/command.ts'
import { descendantsOf, isRunning } from '../support/descendants.ts'
import { bundleInto, checkoutFile, eventually, numbers, openTopic, valuesIn } from '../support/flow-commands.ts'
import { scratch } from '../support/scratch.ts'
import { freshName, never, openTestServers } from '../support/test-servers.ts'

let servers
let broker
beforeAll(async () => {
  servers = await openTestServers()
  broker = (await servers.start(kafkaServer)).endpoint
})
afterAll(() => servers.close())

const linesOf = (text) => text.split('\n').slice(0, -1)

describe('flow', () => {
  function folderWith(flow, files) {
    return scratch({ 'f.json': JSON.stringify({ runtime: 'process', kafka: addressText(broker), ...flow }), ...files })
  }
  const startFlow = (cwd) => start(cwd, ['flow', 'f.json'])
  const oneStep = (step, source = {}) => ({
    source: { file: 'in.txt', topic: 'in', ...source },
    steps: { only: { inputs: ['in'], outputs: ['out'], ...step } },
    results: [{ topic: 'out', file: 'out.txt' }],
  })
  async function leftInKafka() {
    const { groups } = await withAdmin(broker, (admin) => admin.listGroups())
    const names = [...(await listTopics(broker)), ...groups.map(({ groupId }) => groupId)]
    return names.filter((name) => name.startsWith('kappabench-flow'))
  }

  test('the word count starts a broker of its own, and leaves no work folder', async () => {
    const run = start('.', ['flow', checkoutFile('flows/word-count.yaml'), '--runtime', 'process'])
    const { code, stdout, stderr } = await run.ended
    expect(code, stderr).toBe(0)
    expect(linesOf(stdout).toSorted()).toEqual(['12 the', '3 a', '3 collar', '5 and'].toSorted())
    expect(readdirSync(workRoot()).filter((name) => name.startsWith(`${run.child.pid}-`))).toEqual([])
  })

  test('topics fan out and in, two sources join by key, and no source starts before every step is ready', async () => {
    const ids = numbers(3000)
    const joining = 'NR == FNR { name[$1] = $2; next } { print name[$1], $2 }'
    const folder = folderWith(
      {
        partitions: 2,
        source: [
          { file: 'names.csv', topic: 'names', key: 'id' },
          { file: 'ages.csv', topic: 'ages', key: 1 },
        ],
        steps: {
          join: {
            command: ['awk', '-F,', joining, '{{names}}', '{{ages}}'],
            parallelism: 2,
            inputs: [
              { topic: 'names', pipe: 'names' },
              { topic: 'ages', file: 'ages' },
            ],
            outputs: ['all'],
          },
          copy: { command: ['sh', '-c', 'echo hello >&2; cat'], progress: 'line', inputs: ['ages'], outputs: ['all'] },
        },
        results: [{ topic: 'all', file: 'out.txt' }],
      },
      {
        'names.csv': `id,name\n${ids.map((id) => `${id},n${id}\n`).join('')}`,
        'ages.csv': ids.toReversed().reduce((text, id) => `${text}${id},a${id}\n`, ''),
      },
    )
    const events = []
    const options = { signal: never, onEvent: (event) => events.push(event), stdout: new PassThrough() }
    const summary = await runFlow(await loadFlow(join(folder, 'f.json')), options)

    const expected = ids.flatMap((id) => [`n${id} a${id}`, `${id},a${id}`])
    expect(linesOf(readFileSync(join(folder, 'out.txt'), 'utf8')).toSorted()).toEqual(expected.toSorted())
    expect(summary).toMatchObject({ results: [{ from: 'all', records: 6000 }], repeated: [] })
    const before = events.slice(
      0,
      events.findIndex(({ type }) => type === 'started'),
    )
    expect(before.flatMap(({ state, node }) => (state === 'ready' ? node : [])).toSorted()).toEqual(['copy', 'join'])
    expect(events).toContainEqual({ type: 'stderr', node: 'copy', tail: 'hello\n' })
    const last = events.findLast(({ type, node }) => type === 'statistics' && node === 'join')
    expect(last.statistics).toMatchObject({ recordsIn: 6000, recordsOut: 3000 })
    await eventually(leftInKafka).toEqual([])
  })

  test('lines of any length and encoding come through unchanged, with either framing', async () => {
    const lines = numbers(20_000).map((id) => `${id} é\xff${'x'.repeat(id % 5000 === 1 ? 400_000 : id % 300)}`)
    const text = Buffer.from(`${lines.join('\n')}\n`, 'latin1')
    const flow = oneStep({ command: ['cat'], progress: 'line' })
    flow.results.push({ topic: 'out', file: 'out.bin', framing: 'length' })
    const cwd = folderWith(flow, { 'in.txt': text })
    const { code, stderr } = await startFlow(cwd).ended
    expect(code, stderr).toBe(0)
    expect(readFileSync(join(cwd, 'out.txt')).equals(text)).toBe(true)
    const lengthOf = (line) => Buffer.from(line.length.toString(16).padStart(8, '0'), 'hex')
    const framed = Buffer.concat(lines.flatMap((line) => [lengthOf(line), Buffer.from(line, 'latin1')]))
    expect(readFileSync(join(cwd, 'out.bin')).equals(framed)).toBe(true)
  })

  test('a result whose record holds a newline is refused, and leaves the earlier result', async () => {
    const command = ['sh', '-c', String.raw`cat >/dev/null; printf '\0\0\0\3a\nb'`]
    const step = { command, outputs: [{ topic: 'out', framing: 'length' }] }
    const cwd = folderWith(oneStep(step), { 'in.txt': 'a\n', 'out.txt': 'earlier' })
    const { code, stderr } = await startFlow(cwd).ended
    expect([code, stderr]).toEqual([1, expect.stringMatching(/In out, the record at offset 0 .* holds a newline/)])
    expect(readFileSync(join(cwd, 'out.txt'), 'utf8')).toBe('earlier')
  })

  test("a step that crashes fails the flow with the program's words, and leaves the earlier result", async () => {
    const command = ['sh', '-c', 'read -r line; echo "$line"; echo "no such column" >&2; exit 3']
    const cwd = folderWith(oneStep({ command }), { 'in.txt': 'a\nb\n', 'out.txt': 'earlier' })
    const { code, stderr } = await startFlow(cwd).ended
    expect([code, stderr]).toEqual([1, expect.stringMatching(/only failed.*code 3.*no such column/s)])
    expect(readFileSync(join(cwd, 'out.txt'), 'utf8')).toBe('earlier')
  })

  test('a command that does not exist is refused before anything starts', async () => {
    const { code, stderr } = await startFlow(folderWith(oneStep({ command: ['no-such-tool'] }), { 'in.txt': 'a' }))
      .ended
    expect([code, stderr]).toEqual([2, expect.stringMatching(/^only: The command "no-such-tool" cannot be started/)])
  })

  test('after Ctrl-C no process, topic, group or part of a result is left', async () => {
    const cwd = folderWith(oneStep({ command: ['cat'] }, { rate: 20 }), { 'in.txt': numbers(9000).join('\n') })
    const run = startFlow(cwd)
    await run.printed('Records:')
    const processes = descendantsOf(run.child.pid)
    expect(await leftInKafka()).toHaveLength(4)
    run.child.kill('SIGINT')
    expect((await run.ended).code).toBe(130)
    await eventually(() => processes.filter(isRunning)).toEqual([])
    await eventually(leftInKafka).toEqual([])
    expect(readdirSync(cwd).toSorted()).toEqual(['f.json', 'in.txt'])
  })
})

describe('adapter', () => {
  const configOf = (input, output, rest) =>
    JSON.stringify({ kafka: addressText(broker), progress: 'line', inputs: [input], outputs: [output], ...rest })

  test('it reports on topics, and after SIGTERM the next run repeats nothing', async () => {
    const input = await openTopic(broker, 2)
    const [id, output] = [freshName('id'), freshName('output')]
    const cwd = scratch({ [`${id}.json`]: configOf(input.topic, output, { command: ['cat'], commitPeriod: '1h' }) })
    const reportsIn = async (topic) =>
      (await valuesIn(broker, topic)).map((value) => JSON.parse(value)).filter((report) => report.id === id)
    await input.send(numbers(500))
    const first = start(cwd, ['adapter', `${id}.json`])
    await first.printed('running')
    await eventually(async () => (await reportsIn('kappabench-statistics')).at(-1)).toMatchObject({
      format: 1,
      statistics: { recordsIn: 500, recordsOut: 500, lag: 0 },
    })
    first.child.kill('SIGTERM')
    expect((await first.ended).code).toBe(130)
    const states = (await reportsIn('kappabench-status')).flatMap(({ state }) => state ?? [])
    expect(states).toEqual(['starting', 'ready', 'running', 'stopped'])

    await input.send(numbers(500, 500))
    await input.end()
    expect((await start(cwd, ['adapter', `${id}.json`]).ended).code).toBe(0)
    expect((await valuesIn(broker, output)).toSorted()).toEqual([...numbers(1000), id, id].toSorted())
  })

  test("it runs with the collector's flags, and still reads a configuration from the shell's <(…)", async () => {
    const input = await openTopic(broker)
    await input.send(['1'])
    const [flags, copy] = [freshName('output'), freshName('output')]
    const command = ['sh', '-c', 'cat >/dev/null; tr "\\0" "\\n" </proc/$ADAPTER/cmdline']
    const cwd = scratch({
      'flags.json': configOf(input.topic, flags, { id: flags, command, progress: 'whole' }),
      'copy.json': configOf(input.topic, copy, { id: copy, command: ['cat'] }),
    })
    const script = 'ADAPTER=$$ exec "$@" flags.json --to-end'
    for (const line of [script, '"$@" <(cat copy.json) --to-end']) {
      const { code, stderr } = await startProgram(['bash', '-c', line, 'bash', process.execPath, BIN, 'adapter'], {
        cwd,
      }).ended
      expect(code, stderr).toBe(0)
    }
    expect(await valuesIn(broker, flags)).toEqual(expect.arrayContaining([...STREAMING_FLAGS]))
    expect(await valuesIn(broker, copy)).toEqual(['1'])
  })

  test('the one-file build runs outside the checkout, takes its configuration from a coordinator, and keeps the token', async () => {
    const cwd = scratch()
    const bundle = await bundleInto(cwd)
    expect(readFileSync(bundle, 'utf8').includes(checkoutFile('node_modules'))).toBe(false)

    const input = await openTopic(broker, 1, 'lz4')
    const output = freshName('output')
    await input.send(numbers(1000))
    const command = ['awk', '{ print $1 ENVIRON["KAPPABENCH_TOKEN"] }']
    const server = createServer(({ headers }, response) =>
      response
        .writeHead(headers.authorization === 'Bearer s3cret' ? 200 : 401)
        .end(configOf(input.topic, output, { command })),
    )
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve))
    const flags = ['--coordinator', `127.0.0.1:${server.address().port}`, '--id', 'bundled', '--to-end']
    const env = { PATH: process.env.PATH, KAPPABENCH_TOKEN: 's3cret' }
    const { code, stderr } = await startProgram([process.execPath, bundle, ...flags], { cwd, env }).ended
    server.close()
    expect(code, stderr).toBe(0)
    expect(await valuesIn(broker, output)).toEqual(numbers(1000))
  })
})
