import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { Agent } from '../../../src/monitor/agent.ts'
import { checkMonitor } from '../../../src/monitor/monitor-file.ts'
import { claimFolder } from '../../../src/monitor/positions.ts'
import { scratch } from '../../support/scratch.ts'

/** Runs an agent until it has sent what `isEnough` asks for. */
async function collect(config, isEnough, secure = async () => {}) {
  await using _claim = await claimFolder(config.archive)
  using agent = await Agent.open(config, () => {})
  const stop = new AbortController()
  const events = []
  const send = async (batch) => void (events.push(...batch) && isEnough(events) && stop.abort())
  await agent.run({ send, secure }, stop.signal)
  return events
}

test('a log is filtered, and the next run goes on after the last line that was made secure', async () => {
  const folder = scratch({ 'app.log': 'one\nGET /health\r\n\ntwo\n' })
  const text = 'metrics: []\nlogs: { file: app.log, from: start, drop: /health$ }'
  const config = checkMonitor(text, join(folder, 'monitor.yaml'))
  const texts = async (secure) => (await collect(config, () => true, secure)).map((event) => event.text)
  await expect(texts(() => Promise.reject(new Error('disk full')))).rejects.toThrow('disk full')
  expect(await texts()).toEqual(['one', 'two'])
  appendFileSync(join(folder, 'app.log'), 'three\n')
  expect(await texts()).toEqual(['three'])
})

test("this host's metrics are within their ranges", async () => {
  const config = checkMonitor('# defaults', join(scratch(), 'monitor.yaml'))
  const events = await collect(config, (sent) => sent.some(({ metric }) => metric === 'cpu'))
  expect(events.map(({ metric }) => metric)).toEqual(expect.arrayContaining(['cpu', 'memory', 'disk']))
  for (const { unit, value } of events) expect(value >= 0 && (unit === 'B/s' || value <= 100)).toBe(true)
})

test.each([
  ['stor: hbase', /monitor.yaml:1:1 .*"store"/],
  ['logs: { file: a.log, drop: "(" }', /monitor.yaml:1:\d+ .*Invalid regular expression/],
  ['logs: [a.log, ./a.log]', /listed twice/],
  ['logs: "*/a.log"', /own name/],
  ['period: 1min', /too few samples/],
  ['stores: { hbase: db1 }', /Kafka of your own/],
])('%s is refused', (text, message) => {
  expect(() => checkMonitor(text, 'monitor.yaml')).toThrow(message)
})
