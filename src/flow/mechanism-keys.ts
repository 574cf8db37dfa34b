import type { z } from 'zod'
import { type MechanismTuning, mechanismDeclarations, mechanismTuningOf } from '../model/mechanism-settings.ts'
import { amount, choice } from './values.ts'

type Name = keyof typeof mechanismDeclarations
const declared = Object.entries(mechanismDeclarations)

/** The adapter's mechanisms, under the names that a scenario gives them. */
export const mechanismShape = Object.fromEntries(
  declared.map(([name, { form, meaning }]) => [
    name,
    ('choices' in form ? choice<string>(form.choices) : amount(form)).optional().describe(meaning),
  ]),
) as unknown as Record<Name, z.ZodOptional<z.ZodType<string | number>>>

export function mechanismsIn(config: Partial<Record<Name, string | number>>): MechanismTuning {
  return mechanismTuningOf(Object.fromEntries(declared.map(([name, { key }]) => [key, config[name as Name]])))
}
