import { z } from 'zod'
import type { Scenario } from '../model/scenario.ts'
import { cowInputSchema } from './cows/input.ts'
import { eventsSchema } from './monitoring/keys.ts'
import { linesShape, outputSchema, programSchema } from './program/keys.ts'

/** Each kind of input, with the keys that only describe it. */
export const inputKinds = {
  herd: [],
  recording: ['layout', 'rate', 'copies'],
  lines: ['key', 'header', 'separator'],
  plugs: [],
  events: [],
} as const satisfies Record<string, readonly string[]>

const inputShape = { ...cowInputSchema.shape, ...linesShape, events: eventsSchema.optional() }

const inputSchema = z.strictObject(inputShape).superRefine((input, context) => {
  const refuse = (key: string, message: string): void => context.addIssue({ code: 'custom', path: [key], message })
  const [first, second] = Object.keys(inputKinds).filter((kind) => kind in input)
  if (second) refuse(second, `give either ${first} or ${second}, not both.`)
  for (const [kind, keys] of Object.entries(inputKinds)) {
    for (const key of keys) {
      if (key in input && !(kind in input))
        refuse(key, `${key} applies only to ${kind === 'recording' ? 'a recording' : kind}.`)
    }
  }
})

/** The keys of a scenario that its workload reads. */
export const workloadShape = {
  workload: programSchema.optional().describe('A program of your own. The cow classifier by default'),
  input: inputSchema.prefault({}),
  output: outputSchema
    .optional()
    .describe("The columns of the program's lines, by name and type. Without it a row is the line"),
  model: z.string().min(1).optional().describe('A model file, as written by calibrate'),
}

type WorkloadKeys = z.infer<z.ZodObject<typeof workloadShape>>

/** What a workload reads of a scenario. Its `model` is within `input`. */
export type WorkloadRequest = Omit<WorkloadKeys, 'model'> & Pick<Scenario, 'points'>
