import { execFile } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { createTopic, deleteTopic } from '../dist/kafka/admin.js'
import { addressText } from '../dist/model/endpoint.js'
import { packageFile } from '../dist/model/package-file.js'
import { nowMs } from '../dist/model/time.js'
import { formatCount } from '../dist/model/units.js'
import { consumerOf, producerOf, shellWithTools } from './console-tools.ts'
import { median, printRatio } from './figures.ts'
import { openKafka } from './kafka.ts'

const LAP_LINES = 10_000
const ROUNDS = 3
const signal = new AbortController().signal

/** A file through a topic, `cat` and another topic into a file: `kappabench flow` against Kafka's console tools. */
export async function benchFlow(): Promise<void> {
  await using kafka = await openKafka()
  const { broker, classPath, directory } = kafka
  const flow = {
    runtime: 'process',
    kafka: addressText(broker),
    source: { file: 'in.txt', topic: 'in' },
    steps: { copy: { command: ['cat'], progress: 'line', inputs: 'in', outputs: 'out' } },
    results: { topic: 'out', file: 'out.txt' },
  }
  await writeFile(join(directory, 'flow.json'), JSON.stringify(flow))
  const lap = Array.from({ length: LAP_LINES }, () => `${randomBytes(50).toString('hex')}\n`).join('')
  const run = ([program = '', ...args]: string[]): Promise<unknown> =>
    promisify(execFile)(program, args, { cwd: directory })

  async function secondsOf(command: string[]): Promise<number> {
    const startMs = nowMs()
    await run(command)
    const seconds = (nowMs() - startMs) / 1000
    await run(['cmp', 'in.txt', 'out.txt'])
    await rm(join(directory, 'out.txt'))
    return seconds
  }

  const ours = (): Promise<number> =>
    secondsOf([process.execPath, packageFile('dist/cli/main.js'), 'flow', 'flow.json'])
  async function peer(lines: number): Promise<number> {
    const topics = ['in', 'out'].map((side) => `${side}-${randomBytes(4).toString('hex')}`) as [string, string]
    const [send, store] = topics.map((topic) => producerOf(broker, topic))
    const [take, fetch] = topics.map((topic) => `${consumerOf(broker, topic, topic)} --max-messages ${lines}`)
    for (const topic of topics) await createTopic(broker, topic, 1, signal)
    const script = `${send} <in.txt & ${take} | cat | ${store} & ${fetch} >out.txt; wait`
    const seconds = await secondsOf(shellWithTools(script, classPath))
    for (const topic of topics) await deleteTopic(broker, topic)
    return seconds
  }

  for (const lines of [LAP_LINES, 3e6]) {
    await writeFile(join(directory, 'in.txt'), Array(lines / LAP_LINES).fill(lap))
    // This one warms the broker.
    await ours()
    const [own, theirs]: [number[], number[]] = [[], []]
    for (let round = 0; round < ROUNDS; round++) {
      theirs.push(lines / (await peer(lines)))
      own.push(lines / (await ours()))
    }
    printRatio(`flow on ${formatCount(lines)} lines, lines/s`, median(own), 'the console tools', median(theirs))
  }
}
