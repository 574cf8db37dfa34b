import { resolve } from 'node:path'
import { suggest } from '../model/spelling.ts'
import type { Path } from '../model/yaml-document.ts'
import type { Flow } from './flow-file.ts'
import { edgesOf } from './graph.ts'

export interface Fault {
  path: Path
  message: string
}

interface Use {
  name: string
  path: Path
}

/** What is wrong with the way in which a flow's parts are joined. */
export function wiringFaults(flow: Flow): Fault[] {
  return [...topicFaults(flow), ...tableFaults(flow), ...fileFaults(flow), ...cycleFaults(flow)]
}

function usesOf<Key extends string>(items: readonly Partial<Record<Key, string>>[], key: Key, list: Path): Use[] {
  return items.flatMap((item, index) => (item[key] ? [{ name: item[key], path: [...list, index, key] }] : []))
}

const namesOf = (uses: readonly Use[]): string[] => [...new Set(uses.map(({ name }) => name))]
const missingFrom = (uses: readonly Use[], others: readonly Use[]): Use[] =>
  uses.filter(({ name }) => !others.some((other) => other.name === name))
const repeatsIn = (uses: readonly Use[]): Use[] =>
  uses.filter(({ name }, index) => uses.findIndex((other) => other.name === name) < index)
const faults = (uses: readonly Use[], say: (name: string) => string): Fault[] =>
  uses.map(({ name, path }) => ({ path, message: say(name) }))

function topicFaults({ source, steps, results }: Flow): Fault[] {
  const ofSteps = (side: 'inputs' | 'outputs'): Use[] =>
    Object.entries(steps).flatMap(([name, step]) => usesOf(step[side], 'topic', ['steps', name, side]))
  const written = [...usesOf(source, 'topic', ['source']), ...ofSteps('outputs')]
  const read = [...ofSteps('inputs'), ...usesOf(results, 'topic', ['results'])]
  return [
    ...faults(
      missingFrom(read, written),
      (name) => `nothing writes to the topic "${name}". ${suggest(name, namesOf(written))}`,
    ),
    ...faults(
      missingFrom(written, read),
      (name) => `nothing reads the topic "${name}". Make it a step's input, or list it under results.`,
    ),
  ]
}

function tableFaults({ steps, results, stores, kafka }: Flow): Fault[] {
  const tablesIn = (isWanted: (store: string) => boolean): Use[] =>
    Object.entries(steps).flatMap(([name, { outputs }]) =>
      usesOf(outputs, 'table', ['steps', name, 'outputs']).filter(({ path }) =>
        isWanted(outputs[path[3] as number]?.store ?? ''),
      ),
    )
  const isLasting = (store: string): boolean => (store === 'kafka' ? kafka !== undefined : store in stores)
  const written = tablesIn(() => true)
  const read = usesOf(results, 'table', ['results'])
  return [
    ...faults(repeatsIn(written), (name) => `the table "${name}" is written twice. Join the two in a topic first.`),
    ...faults(missingFrom(read, written), (name) => `no step writes to the table "${name}".`),
    ...faults(
      missingFrom(
        tablesIn((store) => !isLasting(store)),
        read,
      ),
      (name) =>
        `the table "${name}" would go with its store when the flow ends. List it under results, or name a store of your own.`,
    ),
    ...faults(
      tablesIn((store) => store === 'druid' && isLasting(store) !== isLasting('kafka')),
      () => 'Druid reads its rows from Kafka, so name your own cluster for both or for neither.',
    ),
  ]
}

function fileFaults({ source, results, directory }: Flow): Fault[] {
  const resolved = ({ name, path }: Use): Use => ({ name: resolve(directory, name), path })
  const inputs = namesOf(usesOf(source, 'file', ['source']).map(resolved))
  const outputs = usesOf(results, 'file', ['results']).map(resolved)
  const printed = results.flatMap(({ file }, index) => (file ? [] : [{ name: 'stdout', path: ['results', index] }]))
  return [
    ...faults(
      outputs.filter(({ name }) => inputs.includes(name)),
      () => "this would overwrite a source's file.",
    ),
    ...faults(repeatsIn(outputs), () => 'another result goes to this file.'),
    ...faults(repeatsIn(printed), () => 'another result goes to stdout. Give this one a file.'),
  ]
}

function cycleFaults(flow: Flow): Fault[] {
  const edges = edgesOf(flow)
  const cleared = new Set<string>()
  const cycleFrom = (trail: readonly string[], id: string): string[] | undefined => {
    if (trail.includes(id)) return [...trail.slice(trail.indexOf(id)), id]
    if (cleared.has(id)) return undefined
    for (const { to } of edges.filter(({ from }) => from === id)) {
      const cycle = cycleFrom([...trail, id], to)
      if (cycle) return cycle
    }
    cleared.add(id)
    return undefined
  }
  const cycle = Object.keys(flow.steps).reduce<string[] | undefined>(
    (found, id) => found ?? cycleFrom([], id),
    undefined,
  )
  if (!cycle) return []
  const message = `these steps feed each other, so their input could never end: ${cycle.join(' → ')}.`
  return [{ path: ['steps', cycle[0] as string, 'inputs'], message }]
}
