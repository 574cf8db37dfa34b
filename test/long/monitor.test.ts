import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import kafkajs from 'kafkajs'
import { expect, onTestFinished, test } from 'vitest'
import { withAdmin } from '../../src/kafka/admin-client.ts'
import { storeServers } from '../../src/services/stores.ts'
import { archivedEvents } from '../../src/workloads/monitoring/archived-events.ts'
import { start } from '../support/command.ts'
import { scratch } from '../support/scratch.ts'
import { openTestServers } from '../support/test-servers.ts'

const PATIENTLY = { timeout: 120_000, interval: 100 }

test("an agent's lines reach the archive once each, though the monitor is killed and the agent is stopped", async () => {
  const servers = await openTestServers()
  onTestFinished(() => servers.close())
  const { endpoint } = await servers.start(storeServers.kafka)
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
  async function archived() {
    const texts = []
    for await (const { lines } of (await archivedEvents(join(directory, 'monitor-archive'))).read())
      texts.push(...lines.map((line) => JSON.parse(line).text))
    return texts
  }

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
