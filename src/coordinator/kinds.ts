import { checkFlow, problemOf } from '../flow/check-flow.ts'
import { InputError } from '../model/errors.ts'
import { parseScenario } from '../scenario/load-scenario.ts'
import type { Check, Kind } from './protocol.ts'

export const kinds = ['flow', 'scenario'] as const satisfies Kind[]

/** Where new files of a kind go, and where the package keeps its examples. */
export const homeOf = (kind: Kind): string => `${kind}s`

/** By folder or else by key, and without parsing, since a file with an error in it must stay on the list. */
export function kindOf(path: string, text: string): Kind | undefined {
  const has = (keys: string): boolean => new RegExp(`^\ufeff?["']?(${keys})["']? *:`, 'im').test(text)
  const home = kinds.find((kind) => path.startsWith(`${homeOf(kind)}/`))
  if (home) return home
  if (has('steps') && has('source')) return 'flow'
  return has('sweeps?|processor|sink|workload|repeats|input|load') ? 'scenario' : undefined
}

export function checkAs(kind: Kind, text: string, file: string): Check {
  if (kind === 'flow') {
    const check = checkFlow(text, file)
    return check.ok ? { problems: [], graph: check.graph } : { problems: check.problems }
  }
  try {
    const { description, points, repeats, sweeps } = parseScenario(text, file).scenario
    const axes = sweeps.map((sweep) =>
      sweep.map(({ title, values }) => ({ title, values: values.map(({ label }) => label) })),
    )
    return { problems: [], outline: { description, points: points.length, repeats, sweeps: axes } }
  } catch (error) {
    if (error instanceof InputError) return { problems: [problemOf(error, file)] }
    throw error
  }
}
