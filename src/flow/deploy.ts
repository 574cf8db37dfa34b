import { resolve } from 'node:path'
import { launchOf } from '../adapter/launch.ts'
import { defaultTuning } from '../adapter/options.ts'
import { endOffsets, ensureTopic, listTopics } from '../kafka/admin.ts'
import { reflowTopicsOf } from '../model/copied-row.ts'
import type { Endpoint } from '../model/endpoint.ts'
import { InputError } from '../model/errors.ts'
import { suggest } from '../model/spelling.ts'
import { sleep, unlessAborted } from '../model/time.ts'
import type { AdapterConfig } from './adapter-config.ts'
import { ensureTables, placesOf, reachClusters } from './clusters.ts'
import type { AdapterPlan } from './step-options.ts'
import { optionsOf } from './step-options.ts'

/** An adapter that starts at the same time may be about to create the topic. */
const TOPIC_WAIT_SECONDS = 5

export interface Deployment {
  id: string
  member: string | undefined
  /** Whether its input ends where the topics end now. */
  toEnd: boolean
  /** Where the configuration's paths start. */
  directory: string
}

/** Checks the user's clusters, and creates the topics and tables that the adapter writes to if they are missing. */
export async function deploy(config: AdapterConfig, deployment: Deployment, signal: AbortSignal): Promise<AdapterPlan> {
  const { id, member, toEnd } = deployment
  const directory = resolve(deployment.directory, config.directory)
  launchOf({ ...config, directory }, config.env)
  const endpoints = await reachClusters(config, [config], deployment.directory, signal)
  const broker = endpoints.kafka as Endpoint
  const counts = config.inputs.map(({ topic }) => partitionsOf(broker, topic, signal))
  const partitions = Math.max(...(await unlessAborted(Promise.all(counts), signal)))
  const options = optionsOf(config, {
    broker,
    endpointOf: (store) => endpoints[store] as Endpoint,
    directory,
    partitions,
    topicOf: (topic) => topic,
    producersOf: (input) => config.inputs.find((each) => each === input)?.producers,
  })
  const prefix = config.kafka.topicPrefix ?? ''
  const { statusTopic = `${prefix}kappabench-status`, statisticsTopic = `${prefix}kappabench-statistics` } = config
  const { group = prefix + id, restarts = defaultTuning.restarts } = config
  const reflowTopics = options.retry === 'reflow' ? reflowTopicsOf(group) : []
  await Promise.all([
    ...reflowTopics.map((topic) => ensureTopic(broker, topic, partitions, signal)),
    ...[...new Set([statusTopic, statisticsTopic])].map((topic) => ensureTopic(broker, topic, 1, signal)),
    ...options.outputs.map(({ topic }) => topic && ensureTopic(broker, topic, config.partitions ?? partitions, signal)),
    ensureTables(placesOf(options), signal),
  ])
  const inputs = options.inputs.map((input) => ({ ...input, until: toEnd ? ('present' as const) : undefined }))
  return { options: { ...options, inputs, id, group, member, restarts }, statusTopic, statisticsTopic }
}

async function partitionsOf(broker: Endpoint, topic: string, signal: AbortSignal): Promise<number> {
  for (let waited = 0; ; waited++) {
    const topics = await listTopics(broker)
    if (topics.includes(topic)) return (await endOffsets(broker, topic)).length
    if (waited === TOPIC_WAIT_SECONDS) {
      const others = topics.filter((name) => !name.startsWith('__'))
      throw new InputError(`The input topic "${topic}" does not exist. ${others.length ? suggest(topic, others) : ''}`)
    }
    await sleep(1000, signal)
  }
}
