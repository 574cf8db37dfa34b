import type { Place } from '../../model/sink.ts'
import { retry } from '../../model/time.ts'
import { ask, coordinatorUrl, isAnswer, overlordUrl } from './http.ts'
import { isRunning, tasksOf, waitFor } from './supervisor.ts'

const ALL_TIME = '-146136543-09-08T08:23:32.096Z/146140482-04-24T15:36:27.903Z'

function unlessMissing(error: unknown): undefined {
  if (!isAnswer(error, 404)) throw error
}

/** Ends the supervisor and its tasks, whose rows go with them. */
export async function dropDatasource(place: Place, signal: AbortSignal): Promise<void> {
  const { endpoint, name } = place
  await ask(overlordUrl(endpoint, `supervisor/${name}/terminate`), {}, signal).catch(unlessMissing)
  const endTasks = async (): Promise<void> => {
    const tasks = await tasksOf(place, signal)
    const running = tasks.filter(isRunning)
    for (const { id } of running) await ask(overlordUrl(endpoint, `task/${id}/shutdown`), {}, signal)
    // Ours has two slots, and the next trial needs one. A user's may run tasks with no workers at all.
    const workers = endpoint.attached
      ? []
      : await ask<{ runningTasks: string[] }[]>(overlordUrl(endpoint, 'workers'), null, signal)
    const holdsSlot = workers.some(({ runningTasks }) => tasks.some(({ id }) => runningTasks.includes(id)))
    if (running.length > 0 || holdsSlot) throw new Error('a task still holds its slot')
  }
  await retry(endTasks, { ...waitFor(place), failure: `Druid did not end the tasks of ${name}`, signal })
  if (endpoint.attached) await deleteSegments(place, signal)
}

/** A task that is told to stop publishes its rows, if it can before it is ended. They would stay in deep storage. */
async function deleteSegments(place: Place, signal: AbortSignal): Promise<void> {
  const { endpoint, name } = place
  type Marked = { numChangedSegments: number }
  // Druid 32 moved this from the coordinator to the overlord.
  const marked = await ask<Marked>(overlordUrl(endpoint, `datasources/${name}`), 'DELETE', signal).catch((error) => {
    if (!isAnswer(error, 404, 405)) throw error
    return ask<Marked>(coordinatorUrl(endpoint, `datasources/${name}`), 'DELETE', signal)
  })
  if (marked.numChangedSegments === 0) return
  // The overlord keeps the task until it has run.
  await ask(overlordUrl(endpoint, 'task'), { type: 'kill', dataSource: name, interval: ALL_TIME }, signal)
}
