import kafkajs from 'kafkajs'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { prepareInput } from '../../src/inputs/prepare-input.ts'
import { createTopic, endOffsets } from '../../src/kafka/admin.ts'
import { Producer } from '../../src/kafka/producer.ts'
import { sleep } from '../../src/model/time.ts'
import { kafkaServer } from '../../src/services/kafka/server.ts'
import { sendLoad } from '../../src/source/send-load.ts'
import { encoded, fetchRange } from '../support/kafka-records.ts'
import { scratch } from '../support/scratch.ts'
import { freshName, never, openTestServers } from '../support/test-servers.ts'

process.env.KAFKAJS_NO_PARTITIONER_WARNING = '1'
let servers
let kafka
let broker
let client
beforeAll(async () => {
  servers = await openTestServers()
  kafka = await servers.start(kafkaServer, { native: { 'num.io.threads': 4 } })
  broker = kafka.endpoint
  client = new kafkajs.Kafka({ brokers: [`${broker.host}:${broker.port}`], logLevel: kafkajs.logLevel.NOTHING })
})
afterAll(() => servers.close())

async function newTopic(partitions = 1) {
  const topic = freshName()
  await createTopic(broker, topic, partitions, never)
  return topic
}
const openProducer = (topic, options = {}) =>
  Producer.open({ broker, topic, acks: 'all', compression: 'none', batchBytes: 16_384, ...options })
const send = (producer, partition, key, value) => producer.append(partition, encoded(key, value))
const textsOf = (records) => records.map(({ value }) => value.toString())
const valuesUpTo = (count) => Array.from({ length: count }, (_, index) => `é${index}-${'x'.repeat(index % 300)}`)

describe('the batch codec on real Kafka (runtime: process)', () => {
  test.each([
    ['none', 'all'],
    ['gzip', '1'],
    ['none', '0'],
  ])('kafkajs reads what it writes, with compression %s and acks %s', async (compression, acks) => {
    const topic = await newTopic(2)
    const values = [...valuesUpTo(1000), 'y'.repeat(100_000)]
    await using producer = await openProducer(topic, { compression, acks })
    for (const [index, value] of values.entries()) send(producer, index % 2, index % 5 ? `key${index}` : '', value)
    await producer.deliver()

    const read = [[], []]
    const consumer = client.consumer({ groupId: topic, maxWaitTimeInMs: 50 })
    await consumer.subscribe({ topic, fromBeginning: true })
    await consumer.run({
      eachMessage: async ({ partition, message }) =>
        void read[partition].push([message.key?.toString(), message.value.toString()]),
    })
    await expect.poll(() => read.flat().length, { timeout: 30_000 }).toBe(values.length)
    await consumer.disconnect()
    const sent = values.map((value, index) => [index % 5 ? `key${index}` : undefined, value])
    expect(read).toEqual([0, 1].map((partition) => sent.filter((_, index) => index % 2 === partition)))
  })

  test('it reads what kafkajs writes, from inside a batch and in fetches smaller than one', async () => {
    const topic = await newTopic()
    const values = valuesUpTo(600)
    const producer = client.producer()
    await producer.connect()
    for (const [part, compression] of [
      kafkajs.CompressionTypes.None,
      kafkajs.CompressionTypes.GZIP,
      kafkajs.CompressionTypes.None,
    ].entries()) {
      const messages = values
        .slice(200 * part, 200 * part + 200)
        .map((value, index) => ({ value, headers: { a: 'b' }, timestamp: String(1e9 * index + 1) }))
      await producer.send({ topic, compression, messages })
    }
    await producer.disconnect()
    expect(textsOf(await fetchRange(broker, topic, { from: 77, end: 600, fetchBytes: 1000 }))).toEqual(values.slice(77))
  })

  // The broker decodes our batch and encodes it again with the topic's codec, both with the Java client's code.
  test.each([
    ['gzip', 'snappy'],
    ['snappy', 'lz4'],
    ['lz4', 'gzip'],
  ])('Java reads its %s, and it reads the %s of Java', async (ours, theirs) => {
    const topic = freshName()
    const admin = client.admin()
    await admin.createTopics({
      waitForLeaders: false,
      topics: [{ topic, configEntries: [{ name: 'compression.type', value: theirs }] }],
    })
    await admin.disconnect()
    const values = valuesUpTo(5000)
    await using producer = await openProducer(topic, { compression: ours, batchBytes: 300_000 })
    for (const value of values) send(producer, 0, 'key', value)
    await producer.deliver()
    expect(textsOf(await fetchRange(broker, topic, { end: values.length }))).toEqual(values)
  })

  test('it reads committed transactions, and neither aborted ones nor their markers', async () => {
    const topic = await newTopic()
    const producer = client.producer({ transactionalId: topic, idempotent: true, maxInFlightRequests: 1 })
    await producer.connect()
    for (const [value, end] of [
      ['a', 'commit'],
      ['b', 'abort'],
      ['c', 'commit'],
      ['d', 'abort'],
    ]) {
      const transaction = await producer.transaction()
      await transaction.send({ topic, messages: [{ value }, { value }] })
      await transaction[end]()
    }
    await producer.disconnect()
    expect(textsOf(await fetchRange(broker, topic, { end: 12 }))).toEqual(['a', 'a', 'c', 'c'])
    expect(textsOf(await fetchRange(broker, topic, { from: 4, end: 12, fetchBytes: 1 }))).toEqual(['c', 'c'])
  })

  test('a record that the broker refuses fails the producer with the cause', async () => {
    const topic = freshName()
    const admin = client.admin()
    await admin.createTopics({
      waitForLeaders: false,
      topics: [{ topic, configEntries: [{ name: 'max.message.bytes', value: '1000' }] }],
    })
    await admin.disconnect()
    await using producer = await openProducer(topic)
    send(producer, 0, '', 'x'.repeat(2000))
    await expect(producer.deliver()).rejects.toThrow('MESSAGE_TOO_LARGE')
  })

  test('a broker restart in mid-send loses and doubles nothing', async () => {
    const topic = await newTopic(2)
    await using producer = await openProducer(topic, { batchBytes: 2000 })
    const count = 200_000
    let restarted
    let unacknowledgedAtKill
    for (let index = 0; index < count; index++) {
      send(producer, index % 2, '', String(index))
      if (index % 1000 === 0) await producer.until(() => producer.queuedBytes < 100_000)
      if (index !== count / 2) continue
      // With this process blocked, the broker stores what is in flight and its answers are never read.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 200)
      for (const handle of process._getActiveHandles()) if (handle.remotePort === broker.port) handle.destroy()
      unacknowledgedAtKill = index - producer.acknowledgedRecords
      restarted = kafka.running.restart()
    }
    await Promise.all([restarted, producer.deliver()])
    expect(unacknowledgedAtKill).toBeGreaterThan(0)
    expect(await endOffsets(broker, topic)).toEqual([count / 2, count / 2])
    const stored = textsOf(await fetchRange(broker, topic, { partition: 1, end: count / 2 }))
    expect(stored.findIndex((text, index) => Number(text) !== 2 * index + 1)).toBe(-1)
  })
})

test('a source holds a few megabytes for 64 partitions, and not a batch for each (runtime: process)', async () => {
  const [partitions, records] = [64, 64_000]
  async function write(_, writer) {
    for (let due = 1; due <= records; due++)
      writer.record({ partition: (due - 1) % partitions, samples: 1, due }, Buffer.of(1), Buffer.alloc(800))
    writer.row({ partition: partitions - 1, seq: 1, values: [], due: records, settles: records / partitions + 1 })
  }
  const where = { directory: scratch(), withRecords: true, signal: never, onProgress() {} }
  const input = await prepareInput({ counters: [], write }, { partitions, samplesPerRecord: 1 }, where)
  const topic = await newTopic(partitions)
  await using producer = await openProducer(topic, { batchBytes: 1e6 })
  const heldBytes = () => producer.queuedBytes + producer.extraOpenBytes

  kafka.running.pause()
  const sending = sendLoad(producer, input, { samples: records, rate: null })
  try {
    await expect.poll(heldBytes, { timeout: 20_000 }).toBeGreaterThan(4e6)
    await sleep(1000)
    expect(heldBytes()).toBeLessThan(10e6)
  } finally {
    kafka.running.resume()
    await sending
  }
  expect(await endOffsets(broker, topic)).toEqual(Array(partitions).fill(records / partitions))
})

test("a broker's misspelt native setting is refused, and a right one is not (runtime: process)", async () => {
  await kafkaServer.checkNative(broker, ['num.io.threads', 'log.flush.interval.messages'])
  await expect(kafkaServer.checkNative(broker, ['num.io.thread'])).rejects.toThrow('Did you mean "num.io.threads"?')
})
