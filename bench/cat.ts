import { randomBytes } from 'node:crypto'
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { createTopic, deleteTopic, endOffsets } from '../dist/kafka/admin.js'
import { Fetcher } from '../dist/kafka/fetcher.js'
import { DEFAULT_BATCH_BYTES, Producer } from '../dist/kafka/producer.js'
import { encodeRecords } from '../dist/kafka/record-encoder.js'
import { addressText, type Endpoint } from '../dist/model/endpoint.js'
import { packageFile } from '../dist/model/package-file.js'
import { nowMs, sleep } from '../dist/model/time.js'
import { createWorkDirectory } from '../dist/runtimes/cache.js'
import { jdkTool } from '../dist/runtimes/java-tools.js'
import { processRuntime } from '../dist/runtimes/process-runtime.js'
import { kafkaServer } from '../dist/services/kafka/server.js'
import { ServerPool } from '../dist/services/server-pool.js'
import { median, printRatio } from './figures.ts'

const LAP_RECORDS = 10_000
const LOOK_PERIOD_MS = 250
/** The share of the records that is not timed, which leaves out each side's start and the JVMs' compiling. */
const WARM_UP_SHARE = 0.2
const LONGEST_MS = 600_000
const INPUT = 'input'
const OUTPUT = 'output'
const signal = new AbortController().signal

/** `kappabench adapter` around `cat`, against Kafka's console consumer piped into its console producer. */
export async function benchCat(records = 10e6, rounds = 3): Promise<void> {
  await using work = await createWorkDirectory()
  const report = (): void => {}
  const runtime = processRuntime
  await using pool = new ServerPool({ runtime, workDirectory: work.path, logDirectory: work.path, report })
  const { classPath } = await runtime.resolveJars({ name: 'kafka-tools', pom: 'bench/peer/pom.xml' }, signal, report)
  const { endpoint: broker } = await pool.ensure(kafkaServer, { jit: 'full', native: {} }, signal)
  const lap = Array.from({ length: LAP_RECORDS }, () => Buffer.from(randomBytes(50).toString('hex')))
  await fill(broker, lap, records)

  let runs = 0
  async function speedOf(commandFor: (group: string) => Promise<string[]> | string[]): Promise<number> {
    const name = `copy-${++runs}`
    await createTopic(broker, OUTPUT, 1, signal)
    const service = { name, directory: work.path, logFile: join(work.path, `${name}.log`) }
    const running = await runtime.start({ ...service, command: await commandFor(name) }, signal)
    const speed = await watch(broker, records, running.died).finally(() => running[Symbol.asyncDispose]())
    await checkCopy(broker, lap, records)
    await deleteTopic(broker, OUTPUT)
    return speed
  }
  const ours = (progress: string) => async (id: string) => {
    const config = { id, kafka: addressText(broker), command: ['cat'], progress, inputs: [INPUT], outputs: [OUTPUT] }
    await writeFile(join(work.path, 'cat.json'), JSON.stringify(config))
    return [process.execPath, packageFile('dist/cli/main.js'), 'adapter', 'cat.json']
  }
  const contenders = { peer: (id: string) => peer(classPath, broker, id), whole: ours('whole'), line: ours('line') }
  const speeds: Record<string, number[]> = { peer: [], whole: [], line: [] }
  // This one warms the broker.
  await speedOf(contenders.whole)
  for (let round = 0; round < rounds; round++) {
    for (const [name, command] of Object.entries(contenders)) speeds[name]?.push(await speedOf(command))
  }
  for (const progress of ['whole', 'line']) {
    const what = `cat at 100 B with progress ${progress}, records/s`
    printRatio(what, median(speeds[progress] ?? []), 'the console tools', median(speeds.peer ?? []))
  }
}

/** Both tools get the fetches and batches that the adapter uses, and the producer keeps acks=all and idempotence. */
function peer(classPath: string, broker: Endpoint, group: string): string[] {
  const tool = (name: string, topic: string, option: string, properties: string[]): string =>
    [
      `"$1" -Xms512m -Xmx512m -XX:+UseParallelGC -cp "$2" org.apache.kafka.tools.${name}`,
      `--bootstrap-server ${addressText(broker)} --topic ${topic}`,
      ...properties.map((property) => `${option} ${property}`),
    ].join(' ')
  const consumer = tool('consumer.ConsoleConsumer', INPUT, '--consumer-property', [
    `group.id=${group}`,
    'auto.offset.reset=earliest',
    'max.poll.records=10000',
    'receive.buffer.bytes=-1',
  ])
  const producer = tool('ConsoleProducer', OUTPUT, '--producer-property', [
    'acks=all',
    'enable.idempotence=true',
    `batch.size=${DEFAULT_BATCH_BYTES}`,
    'linger.ms=100',
    'buffer.memory=67108864',
    'send.buffer.bytes=-1',
  ])
  return ['sh', '-c', `${consumer} | ${producer}`, 'sh', jdkTool('java'), classPath]
}

async function fill(broker: Endpoint, lap: Buffer[], records: number): Promise<void> {
  await createTopic(broker, INPUT, 1, signal)
  await using producer = await Producer.open({ broker, topic: INPUT })
  const encoded = encodeRecords(lap)
  for (let sent = 0; sent < records; sent += lap.length) {
    producer.append(0, encoded)
    await producer.deliver()
  }
}

/** Records a second between two looks at the output topic, both taken while the copy was under way. */
async function watch(broker: Endpoint, records: number, died: AbortSignal): Promise<number> {
  const stop = AbortSignal.any([died, AbortSignal.timeout(LONGEST_MS)])
  const looks: { atMs: number; count: number }[] = []
  for (let count = 0; count < records; await sleep(LOOK_PERIOD_MS, stop)) {
    count = (await endOffsets(broker, OUTPUT))[0] ?? 0
    if (count >= WARM_UP_SHARE * records && count < records) looks.push({ atMs: nowMs(), count })
  }
  const [first, last] = [looks[0], looks.at(-1)]
  if (!first || !last || first === last) throw new Error('The copy was too short to time. Give it more records.')
  return ((last.count - first.count) * 1000) / (last.atMs - first.atMs)
}

async function checkCopy(broker: Endpoint, lap: Buffer[], records: number): Promise<void> {
  await using fetcher = new Fetcher(broker, OUTPUT)
  const [end] = await endOffsets(broker, OUTPUT)
  if (end !== records) throw new Error(`${end} records were copied, of ${records}.`)
  for (let offset = 0; offset < records; ) {
    for (const { records: cursor } of await fetcher.fetch(new Map([[0, offset]]), 100, signal)) {
      while (cursor.next()) {
        if (lap[cursor.offset % lap.length]?.compare(cursor.buffer, cursor.valueStart, cursor.valueEnd) !== 0)
          throw new Error(`The record at offset ${cursor.offset} was changed.`)
      }
      offset = cursor.endOffset
    }
  }
}
