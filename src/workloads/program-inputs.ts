import type { Scenario } from '../model/scenario.ts'

/** The keys of `input` whose records are single lines for a program. Any other input is of cows. */
const programInputs = ['lines', 'plugs', 'events'] as const
export type ProgramInput = (typeof programInputs)[number]

export function programInputOf({ input }: Pick<Scenario, 'input'>): ProgramInput | undefined {
  return programInputs.find((kind) => kind in input)
}
