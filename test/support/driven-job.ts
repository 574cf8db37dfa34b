import kafkajs from 'kafkajs'
import { onTestFinished } from 'vitest'
import { createTopic } from '../../src/kafka/admin.ts'
import { defaultSettings } from '../../src/model/settings.ts'
import { loadSink } from '../../src/sinks/sinks.ts'
import { freshName, never } from './test-servers.ts'

export const patiently = { timeout: 60_000, interval: 50 }

/** The values of a workload's records in one partition, and its rows, each with how many records complete it. */
export async function contentsOf(workload, samplesPerRecord = 1) {
  const records = []
  const rows = []
  await workload.write(
    { partitions: 1, samplesPerRecord },
    {
      record: (_head, _key, value) => records.push(Buffer.from(value)),
      row: ({ seq, values, settles }) => rows.push({ seq, values: [...values], settles, records: records.length }),
      async drain() {},
    },
  )
  return { records, rows }
}

export const asStored = (rows) =>
  rows.map(({ seq, values }) => ({ partition: 0, seq, values })).sort((a, b) => a.seq - b.seq)

/**
 * A job that a test drives by hand, on a new topic that holds the canary. `channel` gives its host's present channel.
 * The test reaches Kafka at `open`, with no login. `parts` replace parts of the Job, and `store` those of its place.
 */
export async function driveJob({ channel, open, workload, changes = {}, store = {}, ...parts }) {
  const { broker = open, task = workload.task } = parts
  const topic = freshName()
  const place = { kind: 'kafka', endpoint: broker, broker, name: `${topic}_rows`, table: task.table, partitions: 1 }
  Object.assign(place, store)
  const settings = { ...defaultSettings, commitPeriodMs: 100, ...changes }
  const sink = await loadSink(place.kind)
  await createTopic(open, topic, 1, never)
  await sink.create(place, never)
  const kafka = new kafkajs.Kafka({ brokers: [`${open.host}:${open.port}`], logLevel: kafkajs.logLevel.NOTHING })
  const producer = kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner })
  const admin = kafka.admin()
  await Promise.all([producer.connect(), admin.connect()])
  const call = (method, params) => channel().call(method, params, never, 180_000)
  onTestFinished(() => Promise.all([call('stop'), producer.disconnect(), admin.disconnect()]))
  const job = {
    name: topic,
    call,
    topics: () => admin.listTopics(),
    send: (values) => producer.send({ topic, messages: values.map((value) => ({ value: Buffer.from(value) })) }),
    start: (others = {}) =>
      call('start', { broker, topic, group: topic, places: [place], task, settings, flaky: null, ...parts, ...others }),
    committed: async () => (await call('progress')).committed[0],
    /** Every write but the canary's, by seq. */
    async rows() {
      const rows = []
      for await (const page of sink.read(place, never)) rows.push(...page)
      return rows.filter(({ seq }) => seq > 0).toSorted((a, b) => a.seq - b.seq)
    },
  }
  await job.send([workload.canary])
  return job
}
