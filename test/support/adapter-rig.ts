import { onTestFinished } from 'vitest'
import { Adapter } from '../../src/adapter/adapter.ts'
import { createTopic, endOffsets } from '../../src/kafka/admin.ts'
import { Fetcher } from '../../src/kafka/fetcher.ts'
import { GroupMember } from '../../src/kafka/group-member.ts'
import { Producer } from '../../src/kafka/producer.ts'
import { encodeRecords } from '../../src/kafka/record-encoder.ts'
import { endOfInput } from '../../src/model/end-of-input.ts'
import { kafkaSink } from '../../src/sinks/kafka/sink.ts'
import { freshName, never } from './test-servers.ts'

export const numbered = (count, from = 0) => Array.from({ length: count }, (_, index) => String(from + index))

/** A real topic. Its values are read as Latin-1, which keeps every byte. */
export async function testTopic(broker, partitions = 1, name = freshName()) {
  await createTopic(broker, name, partitions, never)
  const producer = await Producer.open({ broker, topic: name, acks: 'all', compression: 'none', batchBytes: 100_000 })
  onTestFinished(() => producer[Symbol.asyncDispose]())
  return {
    name,
    async send(values, partition = 0) {
      producer.append(partition, encodeRecords(values.map((value) => Buffer.from(value, 'latin1'))))
      await producer.deliver()
    },
    async end(producerName = 'source') {
      const { key, value } = endOfInput(producerName)
      for (let partition = 0; partition < partitions; partition++)
        producer.append(partition, encodeRecords([value], key))
      await producer.deliver()
    },
    /** By partition. An end record is shown as END and its producer. */
    async read() {
      await using fetcher = new Fetcher(broker, name)
      const read = []
      for (const [partition, end] of (await endOffsets(broker, name)).entries()) {
        read.push([])
        for (let offset = 0; offset < end;) {
          for (const { records } of await fetcher.fetch(new Map([[partition, offset]]), 100, never)) {
            while (records.next()) {
              const value = records.buffer.toString('latin1', records.valueStart, records.valueEnd)
              read[partition].push(records.isEndOfInput ? `END ${value}` : value)
            }
            offset = records.endOffset
          }
        }
      }
      return read
    },
    /** Of the first partition, without end records. */
    async values() {
      return (await this.read())[0].filter((value) => !value.startsWith('END '))
    },
  }
}

export async function testPlace(broker, partitions, table = [{ name: 'line', type: 'text' }]) {
  const place = { kind: 'kafka', endpoint: broker, broker, name: freshName(), table, partitions }
  await kafkaSink.create(place, never)
  return {
    place,
    /** Each distinct row as "partition:seq values", in order. */
    async rows() {
      const all = []
      for await (const rows of kafkaSink.read(place, never)) all.push(...rows)
      all.sort((a, b) => a.partition - b.partition || a.seq - b.seq)
      return [...new Set(all.map(({ partition, seq, values }) => `${partition}:${seq} ${values.join('|')}`))]
    },
  }
}

/** An adapter that ends with the test. `events` holds what it has reported. */
export function testAdapter(options) {
  const events = []
  const adapter = new Adapter({
    id: 'tested',
    group: freshName('group'),
    commitPeriodMs: 50,
    restarts: 0,
    restartDelayMs: 10,
    openWriter: kafkaSink.writer,
    onEvent: (event) => events.push(event),
    ...options,
  })
  onTestFinished(() => adapter[Symbol.asyncDispose]())
  return Object.assign(adapter, { events })
}

export async function committedOffsets(broker, group, topic) {
  await using member = new GroupMember(broker, group, [topic])
  return (await member.allCommits()).sort((a, b) => a.partition - b.partition).map(({ offset }) => offset)
}
