import { endOffsets } from '../kafka/admin.ts'
import { InputError } from '../model/errors.ts'
import type { Place } from '../model/sink.ts'
import { loadSink } from '../sinks/sinks.ts'

const ROWS_LOOKED_AT = 1000

/** A row's seq is its event's offset, so rows beyond the topic's end came of another topic, and would hide new ones. */
export async function refuseForeignRows(place: Place, topic: string, signal: AbortSignal): Promise<void> {
  const [end = 0] = await endOffsets(place.broker, topic)
  await using reader = await (await loadSink(place.kind)).reader(place)
  const rows = await reader.read({ partition: 0, from: end, to: end + ROWS_LOOKED_AT }, signal)
  if (rows.length === 0) return
  throw new InputError(
    `The table ${place.name} has rows beyond the end of the topic ${topic}, so it was filled from another topic, ` +
      'or from an earlier one of this name. Choose a new "table".',
  )
}
