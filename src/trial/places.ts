import { createTopic, deleteTopic } from '../kafka/admin.ts'
import type { Job } from '../model/job.ts'
import type { Place } from '../model/sink.ts'
import { unlessAborted } from '../model/time.ts'
import { loadSink } from '../sinks/sinks.ts'
import type { TrialPlan } from './measure.ts'
import type { Stage } from './rig.ts'

function placesOf({ name, settings, workload }: TrialPlan, { broker, stores }: Stage): Place[] {
  return stores.map(({ kind, server }) => ({
    kind,
    endpoint: server.endpoint,
    broker: broker.endpoint,
    name: `${name}_${kind}`,
    table: workload.task.table,
    partitions: settings.partitions,
  }))
}

/** Makes the trial's topic, and its place in each store. */
export async function createPlaces(
  plan: TrialPlan,
  stage: Stage,
  signal: AbortSignal,
): Promise<Pick<Job, 'topic' | 'group' | 'places'>> {
  const { name, settings } = plan
  const places = placesOf(plan, stage)
  await unlessAborted(createTopic(stage.broker.endpoint, name, settings.partitions, signal), signal)
  for (const place of places) await (await loadSink(place.kind)).create(place, signal)
  return { topic: name, group: name, places }
}

export async function removePlaces(plan: TrialPlan, stage: Stage, signal: AbortSignal): Promise<void> {
  const drops = placesOf(plan, stage).map(async (place) => (await loadSink(place.kind)).drop(place, signal))
  await unlessAborted(Promise.all([...drops, deleteTopic(stage.broker.endpoint, plan.name)]), signal)
}
