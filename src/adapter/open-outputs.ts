import { isUsersToFix } from '../kafka/connect.ts'
import { Producer } from '../kafka/producer.ts'
import { GIVE_UP_MS, TopicLinks } from '../kafka/topic-links.ts'
import { reflowTopicsOf, storeIdOf } from '../model/copied-row.ts'
import type { Endpoint } from '../model/endpoint.ts'
import { InputError } from '../model/errors.ts'
import type { Writer } from '../model/sink.ts'
import { retry } from '../model/time.ts'
import type { AdapterOptions, AdapterOutput } from './options.ts'

export interface OpenTopic {
  name: string
  partitions: number
  producer: Producer
}

export interface OpenStore {
  name: string
  /** Tells it from every other of the adapter's stores. */
  id: string
  writer: Writer
}

export interface OpenOutput {
  output: AdapterOutput
  topic: OpenTopic | undefined
  writers: OpenStore[]
}

/** The connections to every output's topic and stores. They outlast restarts and rebalances. */
export class OpenOutputs implements AsyncDisposable {
  readonly all: OpenOutput[] = []
  /** Those of `reflowTopicsOf`, under reflow. */
  readonly reflowTopics: OpenTopic[] = []
  /** What is being opened, if anything. */
  awaited: string | undefined

  async open(options: AdapterOptions, signal: AbortSignal): Promise<void> {
    const { broker, group, outputs, openWriter } = options
    for (const output of outputs) {
      const open: OpenOutput = { output, topic: undefined, writers: [] }
      this.all.push(open)
      this.awaited = `the topic ${output.topic}`
      if (output.topic) open.topic = await openTopic(broker, output.topic, signal)
      for (const place of output.places ?? []) {
        if (!openWriter) throw new InputError(`This adapter has no client for ${place.kind}.`)
        this.awaited = place.kind
        open.writers.push({ name: place.kind, id: storeIdOf(place), writer: await openWriter(place) })
      }
    }
    for (const topic of options.retry === 'reflow' ? reflowTopicsOf(group) : []) {
      this.awaited = `the topic ${topic}`
      this.reflowTopics.push(await openTopic(broker, topic, signal))
    }
    this.awaited = undefined
  }

  /** Writes the end record to every partition of every topic. */
  async end(producerName: string): Promise<void> {
    for (const { topic } of this.all) await topic?.producer.endInput(producerName)
  }

  async [Symbol.asyncDispose](): Promise<void> {
    const clients = this.all.flatMap(({ topic, writers }) => [topic?.producer, ...writers.map(({ writer }) => writer)])
    clients.push(...this.reflowTopics.map(({ producer }) => producer))
    await Promise.allSettled(clients.map((client) => client?.[Symbol.asyncDispose]()))
  }
}

/** Waits for a topic that does not exist yet. */
async function openTopic(broker: Endpoint, topic: string, signal: AbortSignal): Promise<OpenTopic> {
  await using links = new TopicLinks(broker, topic)
  await retry(() => links.refresh(), {
    ms: GIVE_UP_MS,
    failure: `The topic ${topic} was not found`,
    signal,
    isFinal: isUsersToFix,
  })
  return { name: topic, partitions: links.leaders.length, producer: await Producer.open({ broker, topic }, signal) }
}
