import { randomBytes } from 'node:crypto'
import { createTopic } from '../kafka/admin.ts'
import type { Endpoint } from '../model/endpoint.ts'
import { defaultSettings } from '../model/settings.ts'
import type { Place } from '../model/sink.ts'
import { unlessAborted } from '../model/time.ts'
import { topicOptionsFor } from '../trial/attached-kafka.ts'
import { Attachment } from '../trial/attachment.ts'
import type { Made } from '../trial/made.ts'
import { ensureTables, placesOf } from './clusters.ts'
import type { Flow } from './flow-file.ts'
import type { FlowOptions } from './flow-options.ts'
import { edgesOf, writersOf } from './graph.ts'
import type { Site } from './site.ts'
import type { Destination } from './sources.ts'
import type { AdapterPlan } from './step-options.ts'
import { optionsOf } from './step-options.ts'

/** One run's topics, groups and tables. */
export interface Layout {
  run: string
  plans: AdapterPlan[]
  places: Place[]
  reportTopic: string
  destinationOf(topic: string): Destination
}

/** Names carry the run's id, so that a run meets no other's records, offsets or end of input. */
export function layOut(flow: Flow, { broker, endpoints }: Site): Layout {
  const { partitions, directory } = flow
  const run = `${flow.kafka?.topicPrefix ?? ''}kappabench-flow-${randomBytes(4).toString('hex')}`
  const topics = topicsOf(flow)
  // The number keeps apart names that Kafka takes for the same, such as a.b and a_b.
  const topicOf = (topic: string): string => `${run}-${topics.indexOf(topic) + 1}-${topic}`.slice(0, 249)
  const reportTopic = `${run}-reports`
  const plans = Object.entries(flow.steps).map(([id, step]): AdapterPlan => {
    const options = optionsOf(step, {
      broker,
      endpointOf: (store) => endpoints[store] as Endpoint,
      directory,
      partitions,
      topicOf,
      producersOf: ({ topic }) => writersOf(flow, topic).length,
    })
    // A restart repeats output, which a later step might count twice. So it is the user's choice.
    const { restarts = 0, mayRenumber = restarts === 0 } = step
    const member = restarts > 0 ? id : undefined
    return {
      options: { ...options, id, group: `${run}-${id}`, member, restarts, mayRenumber },
      statusTopic: reportTopic,
      statisticsTopic: reportTopic,
    }
  })
  return {
    run,
    plans,
    places: plans.flatMap(({ options }) => placesOf(options)),
    reportTopic,
    destinationOf: (topic) => ({ broker, topic: topicOf(topic), partitions }),
  }
}

const topicsOf = (flow: Flow): string[] => [...new Set(edgesOf(flow).flatMap(({ topic }) => topic ?? []))]

/** What it creates in the user's Kafka is recorded first, and removed with `resources`. Their tables stay. */
export async function createLayout(
  flow: Flow,
  { run, plans, places, reportTopic, destinationOf }: Layout,
  { broker }: Site,
  { signal, onEvent }: FlowOptions,
  resources: AsyncDisposableStack,
): Promise<void> {
  const topics = [{ topic: reportTopic, partitions: 1 }, ...topicsOf(flow).map(destinationOf)]
  if (broker.attached) {
    const attachment = resources.use(
      new Attachment({}, (message) => onEvent({ type: 'warning', node: 'kafka', message })),
    )
    await attachment.record(run, [
      ...topics.map(({ topic }): Made => ({ what: 'topic', endpoint: broker, name: topic })),
      ...plans.map(({ options }): Made => ({ what: 'group', endpoint: broker, name: options.group })),
    ])
    resources.defer(async () => onEvent({ type: 'activity', text: "Removing the flow's topics and groups" }))
  }
  const largest = Math.max(...Object.values(flow.steps).map(({ maxRecord }) => maxRecord))
  const options = topicOptionsFor(broker, defaultSettings, largest)
  const creations = topics.map(({ topic, partitions }) => createTopic(broker, topic, partitions, signal, options))
  // A topic that was created after its removal would be left.
  resources.defer(async () => void (await Promise.allSettled(creations)))
  await unlessAborted(Promise.all(creations), signal)
  await ensureTables(places, signal)
}
