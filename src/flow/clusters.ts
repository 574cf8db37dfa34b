import { z } from 'zod'
import type { Attached } from '../model/attach.ts'
import type { Endpoint } from '../model/endpoint.ts'
import type { Place, StoreName } from '../model/sink.ts'
import { attachedCassandraSchema, attachedDruidSchema, attachedHbaseSchema } from '../scenario/attach.ts'
import { attachedEndpoint } from '../services/attached-endpoint.ts'
import { checkAttached } from '../sinks/check-attached.ts'
import { loadSink } from '../sinks/sinks.ts'
import type { Step } from './step.ts'
import type { StepOptions } from './step-options.ts'

export const storesSchema = z
  .strictObject({
    cassandra: attachedCassandraSchema.optional(),
    hbase: attachedHbaseSchema.optional(),
    druid: attachedDruidSchema.optional(),
  })
  .default({})

export type Endpoints = Partial<Record<StoreName, Endpoint>>

interface Clusters {
  kafka?: Attached | undefined
  stores: z.output<typeof storesSchema>
}

/** Kafka, and the stores that these steps write to. */
export function servicesOf(steps: readonly Step[]): StoreName[] {
  return [
    ...new Set(['kafka' as const, ...steps.flatMap(({ outputs }) => outputs.flatMap(({ store }) => store ?? []))]),
  ]
}

/** The user's own clusters that the steps need, once each has answered. */
export async function reachClusters(
  { kafka, stores }: Clusters,
  steps: readonly Step[],
  directory: string,
  signal: AbortSignal,
): Promise<Endpoints> {
  const endpoints: Endpoints = {}
  for (const kind of servicesOf(steps)) {
    const attached = kind === 'kafka' ? kafka : stores[kind]
    if (!attached) continue
    endpoints[kind] = (await checkAttached(kind, attachedEndpoint(attached, directory), signal)).endpoint
  }
  return endpoints
}

export const placesOf = ({ outputs }: StepOptions): Place[] => outputs.flatMap(({ places = [] }) => places)

export async function ensureTables(places: readonly Place[], signal: AbortSignal): Promise<void> {
  for (const place of places) await (await loadSink(place.kind)).ensure(place, signal)
}
