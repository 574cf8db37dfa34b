import { javaClientProperties } from '../../kafka/java-client-properties.ts'
import type { Column } from '../../model/row.ts'
import type { Place } from '../../model/sink.ts'
import { type Retry, retry } from '../../model/time.ts'
import { ask, isAnswer, overlordUrl, taskUrl } from './http.ts'
import { ROW_TIME_EXPRESSION } from './row-time.ts'

const JAVA_INT_MAX = 2 ** 31 - 1
const druidTypes: Record<Column['type'], string> = { text: 'string', integer: 'long', double: 'double' }

export const waitFor = ({ endpoint }: Place): Pick<Retry, 'ms' | 'pauseMs' | 'isFinal'> => ({
  ms: 120_000,
  pauseMs: endpoint.attached ? 200 : 20,
  isFinal: (error) => isAnswer(error, 401, 403),
})

function specOf({ name, broker, table }: Place): object {
  const columns = table.map((column) => ({ name: column.name, type: druidTypes[column.type] }))
  return {
    dataSchema: {
      dataSource: name,
      // No column can have this name. Druid wants a time before it runs the transform that gives the real one.
      timestampSpec: { column: 'no timestamp', missingValue: '1970-01-01T00:00:00Z' },
      transformSpec: { transforms: [{ type: 'expression', name: '__time', expression: ROW_TIME_EXPRESSION }] },
      dimensionsSpec: { dimensions: [{ name: 'partition', type: 'long' }, { name: 'seq', type: 'long' }, ...columns] },
      // Roll-up would merge duplicates.
      granularitySpec: { segmentGranularity: 'all', queryGranularity: 'none', rollup: false },
    },
    ioConfig: {
      topic: name,
      inputFormat: { type: 'json' },
      consumerProperties: {
        ...javaClientProperties(broker),
        // A task that is ended waits for its last fetch. Records still come as soon as there are any.
        'fetch.max.wait.ms': '100',
      },
      useEarliestOffset: true,
      startDelay: 'PT0S',
      // Ours has no historical to hand a segment to, so one task and one segment must outlast any trial.
      taskDuration: 'P30D',
    },
    tuningConfig: { type: 'kafka', maxRowsPerSegment: JAVA_INT_MAX, maxTotalRows: JAVA_INT_MAX },
  }
}

interface Task {
  id: string
  status: 'RUNNING' | 'SUCCESS' | 'FAILED'
}

interface RowStats {
  totals: { buildSegments: Record<'processed' | 'processedWithError' | 'thrownAway' | 'unparseable', number> }
}

export function tasksOf({ endpoint, name }: Place, signal: AbortSignal): Promise<Task[]> {
  return ask(overlordUrl(endpoint, `tasks?datasource=${name}`), null, signal)
}

export const isRunning = ({ status }: Task): boolean => status === 'RUNNING'

async function statsOf({ id }: Task, { endpoint, name }: Place, signal: AbortSignal): Promise<RowStats> {
  // The supervisor backs off for five seconds if the task is still starting. Only our own task's port is known.
  if (endpoint.ports?.indexer) return ask(taskUrl(endpoint, id, 'rowStats'), null, signal)
  const target = overlordUrl(endpoint, `supervisor/${name}/stats`)
  const groups = await ask<Record<string, Record<string, RowStats>>>(target, null, signal)
  const stats = Object.values(groups).find((group) => group[id]?.totals)?.[id]
  if (!stats) throw new Error('its task has not started. It needs a free slot, and must be able to reach Kafka')
  return stats
}

/** Waits until a running task has read this many of the topic's records, and gives the number that it stored. */
export async function awaitIngested(place: Place, records: number, signal: AbortSignal): Promise<number> {
  const check = async (): Promise<number> => {
    const task = (await tasksOf(place, signal)).find(isRunning)
    if (!task) throw new Error('no task is running')
    const counts = (await statsOf(task, place, signal)).totals.buildSegments
    const stored = counts.processed + counts.processedWithError
    const read = stored + counts.thrownAway + counts.unparseable
    if (read < records) throw new Error(`it has read ${read} of ${records} records`)
    return stored
  }
  return retry(check, { ...waitFor(place), failure: `Druid did not catch up with the topic ${place.name}`, signal })
}

export async function startSupervisor(place: Place, signal: AbortSignal): Promise<void> {
  await ask(overlordUrl(place.endpoint, 'supervisor'), { type: 'kafka', spec: specOf(place) }, signal)
  await awaitIngested(place, 0, signal)
}
