import { randomBytes } from 'node:crypto'
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { createTopic, deleteTopic, endOffsets } from '../dist/kafka/admin.js'
import { Fetcher } from '../dist/kafka/fetcher.js'
import { Producer } from '../dist/kafka/producer.js'
import { encodeRecords } from '../dist/kafka/record-encoder.js'
import { addressText, type Endpoint } from '../dist/model/endpoint.js'
import { packageFile } from '../dist/model/package-file.js'
import { nowMs, sleep } from '../dist/model/time.js'
import { processRuntime } from '../dist/runtimes/process-runtime.js'
import { consumerOf, producerOf, shellWithTools } from './console-tools.ts'
import { median, printRatio } from './figures.ts'
import { openKafka } from './kafka.ts'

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
  await using kafka = await openKafka()
  const { broker, classPath, directory } = kafka
  const lap = Array.from({ length: LAP_RECORDS }, () => Buffer.from(randomBytes(50).toString('hex')))
  await fill(broker, lap, records)

  let runs = 0
  async function speedOf(commandFor: (group: string) => Promise<string[]> | string[]): Promise<number> {
    const name = `copy-${++runs}`
    await createTopic(broker, OUTPUT, 1, signal)
    const service = { name, directory, logFile: join(directory, `${name}.log`) }
    const running = await processRuntime.start({ ...service, command: await commandFor(name) }, signal)
    const speed = await watch(broker, records, running.died).finally(() => running[Symbol.asyncDispose]())
    await checkCopy(broker, lap, records)
    await deleteTopic(broker, OUTPUT)
    return speed
  }
  const ours = (progress: string) => async (id: string) => {
    const config = { id, kafka: addressText(broker), command: ['cat'], progress, inputs: [INPUT], outputs: [OUTPUT] }
    await writeFile(join(directory, 'cat.json'), JSON.stringify(config))
    return [process.execPath, packageFile('dist/cli/main.js'), 'adapter', 'cat.json']
  }
  const peer = (id: string): string[] =>
    shellWithTools(`${consumerOf(broker, INPUT, id)} | ${producerOf(broker, OUTPUT)}`, classPath)
  const contenders = { peer, whole: ours('whole'), line: ours('line') }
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
  for (let offset = 0; offset < records;) {
    for (const { records: cursor } of await fetcher.fetch(new Map([[0, offset]]), 100, signal)) {
      while (cursor.next()) {
        if (lap[cursor.offset % lap.length]?.compare(cursor.buffer, cursor.valueStart, cursor.valueEnd) !== 0)
          throw new Error(`The record at offset ${cursor.offset} was changed.`)
      }
      offset = cursor.endOffset
    }
  }
}
