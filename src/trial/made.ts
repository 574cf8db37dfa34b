import { deleteGroup, deleteTopic } from '../kafka/admin.ts'
import { addressText, type Endpoint } from '../model/endpoint.ts'
import { messageOf } from '../model/errors.ts'
import type { Place } from '../model/sink.ts'
import { unlessAborted } from '../model/time.ts'
import { killTopology } from '../services/storm/nimbus.ts'
import { loadSink } from '../sinks/sinks.ts'

/** Something that a trial makes in a service. It is JSON, and holds no secret. */
export type Made =
  | { what: 'topic' | 'group' | 'topology'; endpoint: Endpoint; name: string }
  | ({ what: 'table' | 'datasource' } & Place)

const READERS: Made['what'][] = ['topology', 'datasource']
const ROUNDS: Made['what'][][] = [READERS, ['table', 'topic'], ['group']]

export function describeMade(made: Made): string {
  const { what, name, endpoint } = made
  const parent = endpoint.keyspace ?? endpoint.namespace
  const title = 'ownsKeyspace' in made ? `keyspace ${name}` : `${what} ${parent ? `${parent}.` : ''}${name}`
  return `${title} at ${addressText(endpoint)}`
}

async function remove(made: Made, signal: AbortSignal): Promise<void> {
  switch (made.what) {
    case 'topology':
      return killTopology(made.endpoint, made.name, signal)
    case 'datasource':
      return (await import('../sinks/druid/drop.ts')).dropDatasource(made, signal)
    case 'table':
      return (await loadSink(made.kind)).drop(made, signal)
    case 'topic':
      return deleteTopic(made.endpoint, made.name)
    case 'group':
      return deleteGroup(made.endpoint, made.name, signal)
  }
}

export interface Failure {
  made: Made
  message: string
}

/** Goes on past a failure, and gives what is still there. What is gone already counts as removed. */
export async function removeAll(things: readonly Made[], signal: AbortSignal): Promise<Failure[]> {
  const failures: Failure[] = []
  const tryToRemove = async (made: Made): Promise<void> => {
    try {
      // A cluster that creates topics on demand would bring it back for its reader, and then no list would have it.
      const reader = made.what === 'topic' && failures.find((failure) => READERS.includes(failure.made.what))
      if (reader) throw new Error(`the ${reader.made.what} that reads it must go first.`)
      await unlessAborted(remove(made, signal), signal)
    } catch (error) {
      failures.push({ made, message: `The ${describeMade(made)} was not removed: ${messageOf(error)}` })
    }
  }
  for (const round of ROUNDS) await Promise.all(things.filter(({ what }) => round.includes(what)).map(tryToRemove))
  return failures
}
