import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { referenceRows } from '../../src/inputs/reference.ts'
import { loadScenario } from '../../src/scenario/load-scenario.ts'
import { Planner } from '../../src/sweep/plan.ts'
import { openWorkloadOf } from '../../src/workloads/workloads.ts'
import { scratch } from './scratch.ts'

export const never = new AbortController().signal
export const numbered = (count, keys = 3) =>
  Array.from({ length: count }, (_, index) => `k${index % keys} ${index + 1}\n`).join('')

/** A scenario file in a folder of its own, with data.txt and any other files beside it. */
export function writeScenario(keys, files = {}) {
  const directory = scratch({ 'data.txt': numbered(12), ...files })
  const file = join(directory, 'scenario.yaml')
  writeFileSync(file, JSON.stringify({ sink: 'kafka', input: { lines: 'data.txt' }, ...keys }, null, 1))
  return { file, directory }
}

export async function plan(keys, files = {}) {
  const { file, directory } = writeScenario(keys, files)
  const { scenario } = await loadScenario(file)
  const family = await openWorkloadOf(scenario, never)
  const planner = new Planner(family, { workDirectory: scratch(), withRecords: true, signal: never, report() {} })
  return { points: await planner.planAll(scenario.points), planner, directory, summary: family.summary }
}

export async function rowsOf({ input }) {
  const rows = []
  for await (const batch of referenceRows(input, input.records)) rows.push(...batch)
  return rows
}

/** Each row as "PARTITION:SEQ VALUES". */
export async function referenceOf(keys, files = {}) {
  const rows = await rowsOf((await plan(keys, files)).points[0])
  return rows.map(({ partition, seq, values }) => `${partition}:${seq} ${values.join('|')}`)
}
