import { randomBytes } from 'node:crypto'
import { createTopic, deleteGroup, deleteTopic } from '../kafka/admin.ts'
import type { Endpoint } from '../model/endpoint.ts'
import { messageOf } from '../model/errors.ts'
import type { Place } from '../model/sink.ts'
import { unlessAborted } from '../model/time.ts'
import { ensureTables, placesOf } from './clusters.ts'
import type { Flow } from './flow-file.ts'
import type { FlowOptions } from './flow-options.ts'
import { edgesOf, writersOf } from './graph.ts'
import type { Resources } from './resources.ts'
import type { Site } from './site.ts'
import type { Destination } from './sources.ts'
import type { AdapterPlan } from './step-options.ts'
import { optionsOf } from './step-options.ts'

const REMOVAL_MS = 30_000

/** One run's topics, groups and tables. */
export interface Layout {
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
    const { restarts = 0 } = step
    return {
      options: { ...options, id, group: `${run}-${id}`, member: id, restarts, mayRenumber: restarts === 0 },
      statusTopic: reportTopic,
      statisticsTopic: reportTopic,
    }
  })
  return {
    plans,
    places: plans.flatMap(({ options }) => placesOf(options)),
    reportTopic,
    destinationOf: (topic) => ({ broker, topic: topicOf(topic), partitions }),
  }
}

const topicsOf = (flow: Flow): string[] => [...new Set(edgesOf(flow).flatMap(({ topic }) => topic ?? []))]

/** Creates it all. What is in the user's Kafka is removed with `resources`, apart from their tables. */
export async function createLayout(
  flow: Flow,
  { plans, places, reportTopic, destinationOf }: Layout,
  { broker }: Site,
  { signal, onEvent }: FlowOptions,
  resources: Resources,
): Promise<void> {
  const topics = [{ topic: reportTopic, partitions: 1 }, ...topicsOf(flow).map(destinationOf)]
  const creations = topics.map(({ topic, partitions }) => createTopic(broker, topic, partitions, signal))
  const remove = async (): Promise<void> => {
    await Promise.allSettled(creations)
    const deadline = AbortSignal.timeout(REMOVAL_MS)
    const warn = (name: string) => (error: unknown) =>
      onEvent({ type: 'warning', node: flow.name, message: `${name} is left in your Kafka: ${messageOf(error)}` })
    await Promise.all([
      ...topics.map(({ topic }) => unlessAborted(deleteTopic(broker, topic), deadline).catch(warn(topic))),
      ...plans.map(({ options: { group } }) => deleteGroup(broker, group, deadline).catch(warn(group))),
    ])
  }
  if (broker.attached) resources.defer(remove)
  await unlessAborted(Promise.all(creations), signal)
  await ensureTables(places, signal)
}
