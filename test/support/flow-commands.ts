import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, onTestFinished } from 'vitest'
import { createTopic, endOffsets } from '../../src/kafka/admin.ts'
import { Producer } from '../../src/kafka/producer.ts'
import { encodeRecords } from '../../src/kafka/record-encoder.ts'
import { endOfInput } from '../../src/model/end-of-input.ts'
import { startProgram } from './command.ts'
import { fetchRange } from './kafka-records.ts'
import { freshName, never } from './test-servers.ts'

export const checkoutFile = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url))
export const numbers = (count, from = 0) => Array.from({ length: count }, (_, index) => String(from + index))
export const eventually = (read) => expect.poll(read, { timeout: 90_000, interval: 50 })

/** A new topic. `send` deals values to its partitions in turn, and `end` ends them all. */
export async function openTopic(broker, partitions = 1, compression = 'none') {
  const topic = freshName('input')
  await createTopic(broker, topic, partitions, never)
  const producer = await Producer.open({ broker, topic, acks: 'all', compression, batchBytes: 100_000 })
  onTestFinished(() => producer[Symbol.asyncDispose]())
  return {
    topic,
    send(values) {
      for (const [index, value] of values.entries())
        producer.append(index % partitions, encodeRecords([Buffer.from(value)]))
      return producer.deliver()
    },
    end() {
      const { key, value } = endOfInput('the test')
      for (let partition = 0; partition < partitions; partition++)
        producer.append(partition, encodeRecords([value], key))
      return producer.deliver()
    },
  }
}

/** Every value in a topic, as text. An end of input is its producer's name. */
export async function valuesIn(broker, topic) {
  const ends = await endOffsets(broker, topic)
  const partitions = await Promise.all(ends.map((end, partition) => fetchRange(broker, topic, { end, partition })))
  return partitions.flat().map(({ value }) => value.toString())
}

/** Builds the one-file adapter in a folder, and gives its path. */
export async function bundleInto(folder) {
  const file = join(folder, 'kappabench-adapter.mjs')
  const { code, stderr } = await startProgram([process.execPath, checkoutFile('scripts/bundle-adapter.mjs'), file])
    .ended
  expect(code, stderr).toBe(0)
  return file
}
