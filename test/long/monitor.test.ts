import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import kafkajs from 'kafkajs'
import { afterAll, beforeAll, expect, test, vi } from 'vitest'
import { deleteTopic, listTopics } from '../../src/kafka/admin.ts'
import { withAdmin } from '../../src/kafka/admin-client.ts'
import { openEventSender } from '../../src/monitor/event-sender.ts'
import { LiveBoard } from '../../src/monitor/live-board.ts'
import { checkMonitor } from '../../src/monitor/monitor-file.ts'
import { runMonitor } from '../../src/monitor/run-monitor.ts'
import { storeServers } from '../../src/services/stores.ts'
import { archivedEvents } from '../../src/workloads/monitoring/archived-events.ts'
import { start } from '../support/command.ts'
import { scratch } from '../support/scratch.ts'
import { never, openTestServers } from '../support/test-servers.ts'

const PATIENTLY = { timeout: 120_000, interval: 100 }

let servers
let endpoint
beforeAll(async () => {
  servers = await openTestServers()
  endpoint = (await servers.start(storeServers.kafka)).endpoint
})
afterAll(() => servers.close())

async function archivedIn(directory) {
  const events = []
  for await (const { lines } of (await archivedEvents(join(directory, 'monitor-archive'))).read())
    for (const line of lines) events.push(JSON.parse(line))
  return events
}

test("an agent's lines reach the archive once each, though the monitor is killed and the agent is stopped", async () => {
  const shared = `kafka: ${endpoint.host}:${endpoint.port}\nmetrics: []\n`
  const directory = scratch({
    'monitor.yaml': `${shared}store: kafka\n`,
    'agent.yaml': `${shared}host: far\narchive: positions\nlogs: app.log\n`,
    'app.log': 'before the first run\n',
  })
  const launch = async (args, greeting) => {
    const command = start(directory, ['monitor', ...args])
    await command.printed(greeting)
    return command
  }
  const written = []
  const write = (line) => appendFileSync(join(directory, 'app.log'), `${written[written.push(line) - 1]}\n`)
  const archived = async () => (await archivedIn(directory)).map(({ text }) => text)

  const [first, agent] = await Promise.all([launch([], 'Monitoring'), launch(['agent', 'agent.yaml'], 'Sending')])
  write('INFO one')
  await expect.poll(archived, PATIENTLY).toEqual(written)
  expect(await start(directory, ['monitor']).ended).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Another monitor'),
  })
  first.child.kill('SIGKILL')
  write('INFO two')
  agent.child.kill('SIGINT')
  expect(await agent.ended).toMatchObject({ code: 130 })
  write('INFO three')

  const [second] = await Promise.all([launch([], 'Monitoring'), launch(['agent', 'agent.yaml'], 'Sending')])
  write('ERROR four')
  await expect.poll(() => second.output.stdout, PATIENTLY).toMatch(/^\S+\tfar\tlog:app\tjump\tERROR four\n$/)
  second.child.kill('SIGINT')
  expect(await second.ended).toMatchObject({ code: 130 })
  expect(await archived()).toEqual(written)

  const topic = {
    type: kafkajs.ConfigResourceTypes.TOPIC,
    name: 'kappabench-monitor-events',
    configNames: ['retention.ms'],
  }
  const { resources } = await withAdmin(endpoint, (admin) => admin.describeConfigs({ resources: [topic] }))
  expect(resources[0].configEntries[0].configValue).toBe(String(7 * 24 * 3_600_000))
})

const range = (from, to) => Array.from({ length: to - from }, (_, index) => from + index)

/** A monitor of one topic that collects nothing itself. */
function monitorOf(topic) {
  const directory = scratch()
  return {
    archived: async () => (await archivedIn(directory)).map(({ value }) => value),
    async send(values) {
      await using sender = await openEventSender(endpoint, topic, never)
      await sender.send(values.map((value) => ({ timeMs: 1000 * value, host: 'far', metric: 'cpu', unit: '%', value })))
    },
    /** Runs it until a page that is opened once it has caught up shows this value as the latest. */
    async show(table, value) {
      const keys = { kafka: `${endpoint.host}:${endpoint.port}`, metrics: [], store: 'kafka', topic, table }
      const stopping = new AbortController()
      await using board = new LiveBoard()
      let status = null
      const running = runMonitor(checkMonitor(JSON.stringify(keys), join(directory, 'monitor.yaml')), {
        signal: stopping.signal,
        onActivity() {},
        warn() {},
        onStatus(latest) {
          if (latest.lag === 0 && latest.archived > 0) status = latest
        },
      })
      const latest = async () => (await board.since(0, status)).series[0]?.latest.value
      try {
        await Promise.race([running, vi.waitFor(async () => expect(await latest()).toBe(value), PATIENTLY)])
      } finally {
        stopping.abort()
        await running.catch(() => {})
      }
    },
  }
}

test('the page shows the latest event, though retention has deleted most of those before it', async () => {
  const monitor = monitorOf('trimmed')
  await monitor.send(range(0, 30_000))
  await withAdmin(endpoint, async (admin) => {
    // The client deletes only in a topic that it has looked at.
    await admin.fetchTopicOffsets('trimmed')
    await admin.deleteTopicRecords({ topic: 'trimmed', partitions: [{ partition: 0, offset: '29990' }] })
  })
  await monitor.show('trimmed_rows', 29_999)
  expect(await monitor.archived()).toEqual(range(29_990, 30_000))
})

test("a topic that is made anew is archived from its start, and does not share the old one's table", async () => {
  const monitor = monitorOf('remade')
  await monitor.send(range(0, 10))
  await monitor.show('old_rows', 9)
  await deleteTopic(endpoint, 'remade')
  await expect.poll(() => listTopics(endpoint), PATIENTLY).not.toContain('remade')
  await monitor.send(range(10, 15))
  await expect(monitor.show('old_rows', 14)).rejects.toThrow('rows beyond the end of the topic remade')
  await monitor.send(range(15, 30))
  await monitor.show('new_rows', 29)
  expect(await monitor.archived()).toEqual(range(0, 30))
})
