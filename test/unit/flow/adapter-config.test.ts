import { once } from 'node:events'
import { createServer } from 'node:http'
import { afterEach, expect, onTestFinished, test, vi } from 'vitest'
import { checkAdapterConfig } from '../../../src/flow/adapter-config.ts'
import { fetchConfig } from '../../../src/flow/fetch-config.ts'

const never = new AbortController().signal
const CONFIG = 'kafka: 127.0.0.1:9092\ncommand: [cat]\ninputs: [in]\noutputs: [out]\n'
const check = (text) => checkAdapterConfig(text, 'a.yaml')

afterEach(() => vi.unstubAllEnvs())

test('units are those of a scenario, and columns keep their order', () => {
  const output = '[{ store: Cassandra, table: t, columns: { plug: text, load: Double } }]'
  const text = `${CONFIG.replace('[out]', output)}stores: { cassandra: 127.0.0.1 }\nmaxUncommitted: 8kB\ncommitPeriod: 0.5s`
  expect(check(text)).toMatchObject({
    maxUncommitted: 1000,
    commitPeriod: 500,
    outputs: [
      {
        store: 'cassandra',
        columns: [
          { name: 'plug', type: 'text' },
          { name: 'load', type: 'double' },
        ],
      },
    ],
  })
})

test.each([
  ['[out]', '[{ store: hbase, table: t }]', 'a.yaml:4:13 outputs.0.store: give its address'],
  ['[out]', '[in]', 'which is also an input'],
  ['[out]', '[{ store: kafka, table: t, separator: "" }]', 'outputs.0.separator: it is empty.'],
  ['[out]', '[{ topic: out, table: t }]', 'outputs.0.store: is missing.'],
  ['[in]', '[{ topic: in, pipe: a, file: b }]', 'a stream is a pipe or a file, not both.'],
  ['[cat]', '[cat]\nprogress: lines', 'a.yaml:3:1 progress: "lines" is unknown. Did you mean "line"?'],
  ['127.0.0.1:9092', '{ address: 127.0.0.1, user: u, password: hunter2 }', 'a password is never written in a file'],
  ['[cat]', '[cat]\nretry: reflow', 'no output has a store'],
  ['[cat]', '[cat]\nscaling: replace', 'from the beginning at each switch-over'],
  [
    '[cat]',
    '[cat]\nbackpressure: stepwize',
    'a.yaml:3:1 backpressure: "stepwize" is unknown. Did you mean "stepwise"?',
  ],
  ['[cat]', '[cat]\nbackpressureLoadFactor: 50%', 'out of range'],
  ['kafka: 127.0.0.1:9092\n', '', 'kafka: is missing.'],
])('changing %j to %j is refused', (before, after, message) => {
  expect(() => check(CONFIG.replace(before, after))).toThrow(message)
})

async function coordinator() {
  const server = createServer(({ url, headers }, response) => {
    const isKnown = url === '/api/adapters/upper/config'
    response.writeHead(headers.authorization !== 'Bearer right' ? 401 : isKnown ? 200 : 404).end(CONFIG)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  return `http://127.0.0.1:${server.address().port}`
}

test('the coordinator is asked by id, with the token from the environment', async () => {
  const url = await coordinator()
  vi.stubEnv('KAPPABENCH_TOKEN', 'right')
  expect(await fetchConfig(`${url}/`, 'upper', never)).toBe(CONFIG)
  await expect(fetchConfig(url, 'lower', never)).rejects.toThrow('has no adapter "lower"')
  await expect(fetchConfig(`${url}/?token=right`, 'upper', never)).rejects.toThrow('put the token in KAPPABENCH_TOKEN')
  vi.stubEnv('KAPPABENCH_TOKEN', 'wrong')
  await expect(fetchConfig(url, 'upper', never)).rejects.toThrow('refused the token')
  vi.stubEnv('KAPPABENCH_TOKEN', '')
  await expect(fetchConfig(url, 'upper', never)).rejects.toThrow('Set the environment variable KAPPABENCH_TOKEN')
})
