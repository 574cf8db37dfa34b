import { endOffsets } from '../../kafka/admin.ts'
import type { Endpoint } from '../../model/endpoint.ts'
import type { Row } from '../../model/row.ts'
import type { Inspection, Place, RangeReader, Sink } from '../../model/sink.ts'
import { unlessAborted } from '../../model/time.ts'
import { kafkaSink } from '../kafka/sink.ts'
import { pollUnseen } from '../poll-unseen.ts'
import { dropDatasource } from './drop.ts'
import { ask, brokerUrl, isAnswer, overlordUrl, targetAt } from './http.ts'
import { allRows, rowsIn } from './queries.ts'
import { awaitIngested, startSupervisor } from './supervisor.ts'

const topicOf = (place: Place): Place => ({ ...place, endpoint: place.broker })

/** Rows go to a topic, which Druid's Kafka indexing service reads. The layout is in docs/stores.md. */
export const druidSink: Sink = {
  polled: true,

  async inspect(endpoint: Endpoint, signal: AbortSignal): Promise<Inspection> {
    const { version } = await ask<{ version?: string }>(targetAt(endpoint, endpoint, '/status'), null, signal)
    await ask(overlordUrl(endpoint, 'supervisor'), null, signal).catch((error) => {
      if (!isAnswer(error, 400, 404)) throw error
      throw new Error("it passes nothing on to an overlord. Turn on the router's management proxy, or give overlord")
    })
    await ask(brokerUrl(endpoint, 'v2/datasources'), null, signal)
    return { endpoint, version: version ?? null, settings: {} }
  },

  async create(place: Place, signal: AbortSignal): Promise<void> {
    await kafkaSink.create(topicOf(place), signal)
    await startSupervisor(place, signal)
  },

  async ensure(place: Place, signal: AbortSignal): Promise<void> {
    await kafkaSink.ensure(topicOf(place), signal)
    const supervisors = await ask<string[]>(overlordUrl(place.endpoint, 'supervisor'), null, signal)
    if (!supervisors.includes(place.name)) await startSupervisor(place, signal)
  },

  async drop(place: Place, signal: AbortSignal): Promise<void> {
    await dropDatasource(place, signal)
    await kafkaSink.drop(topicOf(place), signal)
  },

  writer: (place: Place) => kafkaSink.writer(topicOf(place)),

  reader: async (place: Place): Promise<RangeReader> => ({
    read: (range, signal) => rowsIn(place, [range], signal),
    [Symbol.asyncDispose]: async () => {},
  }),

  watch: (place: Place, signal: AbortSignal) =>
    pollUnseen(place.partitions, (ranges) => rowsIn({ ...place, table: [] }, ranges, signal), signal),

  async *read(place: Place, signal: AbortSignal): AsyncIterable<Row[]> {
    // A write is acknowledged before Druid has it, and a duplicate may still be on its way when every row is visible.
    const ends = await unlessAborted(endOffsets(place.broker, place.name), signal)
    const records = ends.reduce((sum, end) => sum + end, 0)
    if ((await awaitIngested(place, records, signal)) > 0) yield* allRows(place, signal)
  },
}
