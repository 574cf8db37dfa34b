import { z } from 'zod'
import { workloadShape } from '../workloads/workload-keys.ts'
import { attachSchema } from './attach.ts'
import { reportShape } from './report-request.ts'

const word = <T extends string>(choices: readonly [T, ...T[]]): z.ZodType<T> =>
  z.preprocess((value) => (typeof value === 'string' ? value.toLowerCase() : value), z.enum(choices))

/** The keys of a scenario that are not settings, and so cannot be swept. */
export const generalSchema = z.strictObject({
  name: z
    .union([z.string().min(1).max(200), z.number()])
    .optional()
    .describe("The file's name by default"),
  description: z.string().default(''),
  ...workloadShape,
  attach: attachSchema.default({}),
  repeats: z.int().min(1).max(1000).default(5).describe('Trials of each point'),
  seed: z.int().default(1).describe('Orders the trials, and places each in the commit cycle'),
  warmUps: z
    .preprocess(
      (value) => (typeof value === 'string' && /^\d+$/.test(value) ? Number(value) : value),
      z.union([z.int().min(0).max(100), word(['auto'])], { error: 'give auto, or a count from 0 to 100.' }),
    )
    .default('auto')
    .describe('Unrecorded trials after a server starts. auto goes on until their cost levels off'),
  runtime: word(['auto', 'docker', 'process']).default('auto'),
  jit: word(['full', 'quick']).default('full').describe('quick starts JVMs in half the time, and leaves them slower'),
  ...reportShape,
})

export const generalKeys = Object.keys(generalSchema.shape)
