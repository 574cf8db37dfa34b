import { randomBytes } from 'node:crypto'
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { prepareInput } from '../dist/inputs/prepare-input.js'
import type { PreparedInput } from '../dist/inputs/prepared-input.js'
import { createTopic, deleteTopic, endOffsets } from '../dist/kafka/admin.js'
import type { Endpoint } from '../dist/model/endpoint.js'
import type { InputWriter, Workload } from '../dist/model/workload.js'
import { ControlChannel } from '../dist/runtimes/control-channel.js'
import { jdkTool } from '../dist/runtimes/java-tools.js'
import { runToEnd } from '../dist/runtimes/run-to-end.js'
import type { ServerPool } from '../dist/services/server-pool.js'
import { type Source, sourceServer } from '../dist/source/source.js'
import { median, printRatio } from './figures.ts'
import { openKafka } from './kafka.ts'

const ROUNDS = 3
const PAYLOADS = 100_000
const KEYS = 10
const LONGEST_MS = 600_000
const signal = new AbortController().signal
const options = { jit: 'full', native: {} } as const
/** The peer's best of those tried; see docs/performance.md. */
const PEER_TUNING = [
  'acks=all',
  'enable.idempotence=true',
  'batch.size=1000000',
  'linger.ms=100',
  'buffer.memory=67108864',
  'send.buffer.bytes=-1',
]

interface Speed {
  perSecond: number
  cpuSeconds: number
}

/** The source against Kafka's own ProducerPerformance: a fresh process each time, by turns, on one broker. */
export async function benchSource(): Promise<void> {
  await using kafka = await openKafka()
  const { pool, broker, classPath, directory } = kafka
  let topics = 0
  async function onNewTopic(records: number, send: (topic: string) => Promise<Speed>): Promise<Speed> {
    const topic = `bench_${++topics}`
    await createTopic(broker, topic, 1, signal)
    const speed = await send(topic)
    const [stored = 0] = await endOffsets(broker, topic)
    if (stored < records) throw new Error(`Only ${stored} of ${records} records were stored.`)
    await deleteTopic(broker, topic)
    return speed
  }

  for (const [valueBytes, records] of [
    [100, 15e6],
    [400, 5e6],
  ] as const) {
    const payloads = Array.from({ length: PAYLOADS }, () => randomBytes(valueBytes / 2).toString('hex'))
    const payloadFile = join(directory, 'payloads')
    await writeFile(payloadFile, payloads.join('\n'))
    const input = await prepare(payloads, join(directory, 'input'))
    const sendOurs = (): Promise<Speed> =>
      onNewTopic(records, (topic) => runSource(pool, broker, topic, input, records))
    // The broker's JIT needs several such loads.
    for (let round = 0; round < ROUNDS; round++) await sendOurs()
    const ours: Speed[] = []
    const theirs: Speed[] = []
    for (let round = 0; round < ROUNDS; round++) {
      theirs.push(await onNewTopic(records, (topic) => runPeer(classPath, broker, topic, payloadFile, records)))
      ours.push(await sendOurs())
    }
    const measures = {
      'records/s': (speed: Speed) => speed.perSecond,
      'records per CPU-second': (speed: Speed) => records / speed.cpuSeconds,
    }
    for (const [name, of] of Object.entries(measures)) {
      printRatio(
        `Source at ${valueBytes} B, ${name}`,
        median(ours.map(of)),
        'ProducerPerformance',
        median(theirs.map(of)),
      )
    }
  }
}

function prepare(payloads: readonly string[], directory: string): Promise<PreparedInput> {
  const write = async (_: unknown, writer: InputWriter): Promise<void> => {
    for (const [index, payload] of payloads.entries())
      writer.record(
        { partition: 0, samples: 1, due: index + 1 },
        Buffer.from(String(index % KEYS)),
        Buffer.from(payload),
      )
    writer.row({ partition: 0, seq: 1, values: [], due: payloads.length, settles: payloads.length + 1 })
  }
  const workload = { counters: [], write } as unknown as Workload
  return prepareInput(
    workload,
    { partitions: 1, samplesPerRecord: 1 },
    { directory, withRecords: true, signal, onProgress: () => {} },
  )
}

async function runSource(
  pool: ServerPool,
  broker: Endpoint,
  topic: string,
  input: PreparedInput,
  records: number,
): Promise<Speed> {
  const { running } = await pool.ensure(sourceServer, options, signal)
  const source = new ControlChannel<Source>('source', running)
  await source.call(
    'open',
    { broker, topic, partitions: 1, rate: null, acks: 'all', compression: 'none', batchBytes: null, canary: '' },
    signal,
  )
  const { startMs, acknowledgedMs } = await source.call(
    'send',
    { input, load: { samples: records, rate: null } },
    signal,
    LONGEST_MS,
  )
  const { cpuSeconds } = await (await running.meter())()
  await pool.stop(sourceServer.name)
  return { perSecond: (records * 1000) / (acknowledgedMs - startMs), cpuSeconds }
}

/** It is given ready payloads, since making random ones would slow it. Its rate is its own, which leaves out its start. */
async function runPeer(
  classPath: string,
  { host, port }: Endpoint,
  topic: string,
  payloadFile: string,
  records: number,
): Promise<Speed> {
  const java = [
    jdkTool('java'),
    '-Xms1g',
    '-Xmx1g',
    '-XX:+UseParallelGC',
    '-cp',
    classPath,
    'org.apache.kafka.tools.ProducerPerformance',
  ]
  const load = ['--topic', topic, '--num-records', String(records), '--throughput', '-1', '--payload-file', payloadFile]
  const command = [
    'sh',
    '-c',
    '"$@" && times',
    'sh',
    ...java,
    ...load,
    ...['--key-distribution', 'range', '--record-key-range', String(KEYS)],
    ...['--bootstrap-server', `${host}:${port}`],
    '--command-property',
    ...PEER_TUNING,
  ]
  const output = await runToEnd(command, { name: 'ProducerPerformance', timeoutMs: LONGEST_MS })
  const perSecond = Number(new RegExp(`^${records} records sent, ([\\d.]+) records/sec`, 'm').exec(output)?.[1])
  const childTimes = [...output.matchAll(/(\d+)m([\d.]+)s/g)].slice(-2)
  return {
    perSecond,
    cpuSeconds: childTimes.reduce((sum, [, minutes, seconds]) => sum + 60 * Number(minutes) + Number(seconds), 0),
  }
}
