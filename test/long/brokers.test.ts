import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { createTopic, leaderIdOf, listTopics } from '../../src/kafka/admin.ts'
import { withAdmin } from '../../src/kafka/admin-client.ts'
import { Producer } from '../../src/kafka/producer.ts'
import { sleep } from '../../src/model/time.ts'
import { brokerReady, leaderOf } from '../../src/trial/brokers.ts'
import { encoded, fetchRange } from '../support/kafka-records.ts'
import { herd, openTestBench } from '../support/test-bench.ts'
import { freshName, never } from '../support/test-servers.ts'

const THREE = { brokers: 3, partitions: 3, brokerMemoryBytes: 4e8 }
let bench
let stage
beforeAll(async () => {
  bench = await openTestBench({ patienceMs: 60_000 })
  stage = await bench.stageFor(THREE)
})
afterAll(() => bench.close())

/** A trial's input topic and its result topic, once its load has started. */
async function trialTopics() {
  const names = (await listTopics(stage.broker)).filter((name) => name.startsWith('kb')).sort()
  return (await withAdmin(stage.broker, (admin) => admin.fetchTopicMetadata({ topics: names }))).topics.sort((a, b) =>
    a.name.localeCompare(b.name),
  )
}

describe('three real brokers (runtime: process)', () => {
  test.each([
    [null, 3],
    [2, 2],
  ])('a replicationFactor of %s gives %s replicas, on the same cluster', async (replicationFactor, replicas) => {
    let topics
    const onEvent = (name) => {
      if (name === 'load starts') topics = trialTopics()
    }
    const changes = { ...THREE, replicationFactor, rate: 1000, durationMs: 2000 }
    expect(await bench.trial(await herd(3, 5), changes, { onEvent })).toMatchObject({ status: 'ok' })
    const counts = (await topics).flatMap(({ partitions }) => partitions.map((partition) => partition.replicas.length))
    expect(counts).toEqual(Array(6).fill(replicas))
    expect((await bench.stageFor(THREE)).brokers).toEqual(stage.brokers)
  })

  test("killing a partition's leader in mid-trial, for good, loses no row", async () => {
    let killing
    const kill = async () => {
      const [{ name: topic }] = await trialTopics()
      await sleep(1000)
      // It is also the group's coordinator, and with three partitions it leads one of each topic.
      const leader = await leaderOf(stage, '__consumer_offsets', 0)
      const id = stage.brokers.indexOf(leader) + 1
      const leaders = await Promise.all([0, 1, 2].map((partition) => leaderIdOf(stage.broker, topic, partition)))
      await leader.running[Symbol.asyncDispose]()
      return { leader, wasLeader: leaders.includes(id) }
    }
    const onEvent = (name) => {
      if (name === 'load starts') killing = kill()
    }
    const changes = { ...THREE, rate: 5000, durationMs: 10_000, commitPeriodMs: 200 }
    const trial = await bench.trial(await herd(6, 5), changes, { onEvent })
    const { leader, wasLeader } = await killing
    await leader.running.restart()
    expect(wasLeader).toBe(true)
    expect(trial, trial.reason).toMatchObject({ status: 'ok', rows: { lost: 0, wrong: 0 } })
    expect(trial.rows.expected).toBeGreaterThan(490)
    expect(trial.latencyMs.max).toBeGreaterThan(2000)
    await brokerReady(stage, leader, '__consumer_offsets', never)
  })

  test('a producer at full speed stores each record once and in order through the death of its leader', async () => {
    const topic = freshName()
    await createTopic(stage.broker, topic, 1, never)
    const leader = await leaderOf(stage, topic, 0)
    const options = { broker: stage.broker, topic, acks: 'all', compression: 'none', batchBytes: 2000 }
    await using producer = await Producer.open(options)
    const values = Array.from({ length: 100_000 }, (_, index) => String(index))
    for (const value of values) producer.append(0, encoded('', value))
    await producer.until(() => producer.acknowledgedRecords > 10_000)
    await leader.running[Symbol.asyncDispose]()
    expect(producer.acknowledgedRecords).toBeLessThan(values.length)
    await producer.deliver()
    const records = await fetchRange(stage.broker, topic, { end: values.length })
    expect(records.map(({ value }) => String(value)).join()).toBe(values.join())
  })
})
