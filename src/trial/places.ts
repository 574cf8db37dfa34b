import { createTopic } from '../kafka/admin.ts'
import { reflowTopicsOf } from '../model/copied-row.ts'
import type { Endpoint } from '../model/endpoint.ts'
import type { Job } from '../model/job.ts'
import { isReflow } from '../model/mechanism-settings.ts'
import type { Place, StoreName, TopicOptions } from '../model/sink.ts'
import { unlessAborted } from '../model/time.ts'
import { processors } from '../processors/processors.ts'
import { topologyNameOf } from '../services/storm/nimbus.ts'
import { loadSink } from '../sinks/sinks.ts'
import { topicOptionsFor } from './attached-kafka.ts'
import { type Made, removeAll } from './made.ts'
import type { Stage } from './rig.ts'
import type { TrialPlan } from './trial-plan.ts'

const CREATION_GRACE_MS = 5000

type Naming = Pick<TrialPlan, 'name' | 'settings'> & Pick<Place, 'table'>
/** The part of a stage that says where things go. */
export type Sites = Pick<Stage, 'broker' | 'nimbus' | 'attachment'> & {
  stores: { kind: StoreName; endpoint: Endpoint }[]
}

const namingOf = ({ name, settings, workload }: TrialPlan): Naming => ({ name, settings, table: workload.task.table })

/** The input topic's name, and the consumer group's. */
export const topicOf = ({ name }: Pick<TrialPlan, 'name'>, { attachment }: Sites): string =>
  attachment.topicPrefix + name

/** The input topic, and those that reflow needs beside it. */
const topicsOf = ({ settings }: Pick<TrialPlan, 'settings'>, input: string): string[] => [
  input,
  ...(isReflow(settings) ? reflowTopicsOf(input) : []),
]

function placesOf(plan: Naming, sites: Sites, topicOptions?: TopicOptions): Place[] {
  const { broker } = sites
  const { table } = plan
  const { partitions } = plan.settings
  return sites.stores.map(({ kind, endpoint }) => {
    const place = { kind, endpoint, broker, name: `${plan.name}_${kind}`, table, partitions }
    if (kind === 'kafka' || kind === 'druid') return { ...place, name: `${topicOf(plan, sites)}_${kind}`, topicOptions }
    const needsKeyspace = kind === 'cassandra' && endpoint.attached && !endpoint.keyspace
    return needsKeyspace ? { ...place, endpoint: { ...endpoint, keyspace: place.name }, ownsKeyspace: true } : place
  })
}

/** All that a trial makes, and that must be removed after it. */
export function madeBy(plan: Naming, sites: Sites): Made[] {
  const { broker, nimbus } = sites
  const name = topicOf(plan, sites)
  const topic = (topicName: string): Made => ({ what: 'topic', endpoint: broker, name: topicName })
  const things = topicsOf(plan, name).map(topic)
  for (const place of placesOf(plan, sites)) {
    if (place.kind === 'druid') things.push({ what: 'datasource', ...place })
    things.push(place.kind === 'kafka' || place.kind === 'druid' ? topic(place.name) : { what: 'table', ...place })
  }
  if (nimbus) things.push({ what: 'topology', endpoint: nimbus, name: topologyNameOf(name) })
  // In our own broker, what a job fails to remove goes when the run ends.
  if (!broker.attached) return things
  const jobTopics = processors[plan.settings.processor].topicsOf?.(name, nimbus !== undefined) ?? []
  return [...things, ...jobTopics.map(topic), { what: 'group', endpoint: broker, name }]
}

/** A request that was abandoned could create its thing after the clean-up had looked for it. */
function withGrace(signal: AbortSignal): { signal: AbortSignal } & Disposable {
  const late = new AbortController()
  const abortLater = (): void => void setTimeout(() => late.abort(signal.reason), CREATION_GRACE_MS).unref()
  signal.addEventListener('abort', abortLater)
  return { signal: late.signal, [Symbol.dispose]: () => signal.removeEventListener('abort', abortLater) }
}

/** Makes the trial's topic, and its place in each store. */
export async function createPlaces(
  plan: TrialPlan,
  stage: Stage,
  signal: AbortSignal,
): Promise<Pick<Job, 'topic' | 'group' | 'places'>> {
  const { settings, workload } = plan
  const recordBytes = (settings.samplesPerRecord * workload.summary.bytes) / workload.summary.samples
  const options = topicOptionsFor(stage.broker, settings, recordBytes)
  const places = placesOf(namingOf(plan), stage, options)
  const topic = topicOf(plan, stage)
  const attached = madeBy(namingOf(plan), stage).filter(({ endpoint }) => endpoint.attached)
  using grace = withGrace(signal)
  const creating = attached.length > 0 ? grace.signal : signal
  await stage.attachment.record(plan.name, attached)
  signal.throwIfAborted()
  // Even after a failure all must have ended, or one could be made after the clean-up had looked for it.
  const made = await Promise.allSettled([
    ...topicsOf(plan, topic).map((name) =>
      unlessAborted(createTopic(stage.broker, name, settings.partitions, creating, options), creating),
    ),
    ...places.map(async (place) => (await loadSink(place.kind)).create(place, creating)),
  ])
  for (const each of made) if (each.status === 'rejected') throw each.reason
  return { topic, group: topic, places }
}

export async function removePlaces(plan: TrialPlan, stage: Stage, signal: AbortSignal): Promise<void> {
  const ours = madeBy(namingOf(plan), stage).filter(({ endpoint }) => !endpoint.attached)
  // The side that holds the topics goes last. What stays in an attached service stays recorded, and is tried again.
  if (!stage.broker.attached) await stage.attachment.settle(signal)
  const [failure] = await removeAll(ours, signal)
  if (failure) throw new Error(failure.message)
  if (stage.broker.attached) await stage.attachment.settle(signal)
}
