import { z } from 'zod'

export const MOST_ANIMALS = 100_000
/** This keeps one lap's positions and seqs well inside their stamps. */
export const MOST_SAMPLES = 2e9
export const MOST_RATE = 100_000
export const rateSchema = z.number().min(0.001).max(MOST_RATE)

const path = z.string().min(1)

export const herdSchema = z
  .strictObject({
    cows: z.int().min(1).max(MOST_ANIMALS).default(10),
    seconds: z.int().min(1).max(2_592_000).default(200).describe('For each cow, at 100 samples a second'),
    seed: z.int().default(1),
  })
  .refine(({ cows, seconds }) => cows * seconds * 100 <= MOST_SAMPLES, {
    error: 'cows × seconds may be 20,000,000 at most. A paced load loops a shorter input.',
  })

/** What `input` may hold for cows. With neither `herd` nor `recording`, it is the default herd. */
export const cowInputSchema = z.strictObject({
  herd: herdSchema.optional().describe('A seeded synthetic herd'),
  recording: z
    .union([path, z.array(path).min(1)])
    .optional()
    .describe('Files, folders or globs of recordings'),
  layout: path.optional().describe('A layout file, or the name of a shipped one, for a logger that is not recognised'),
  rate: rateSchema.optional().describe('Samples a second, for recordings with no time column'),
  copies: z.int().min(1).max(MOST_ANIMALS).optional().describe('How many animals each recorded one becomes'),
  model: path.optional().describe('A model file. The built-in model fits only the synthetic herd'),
})

export type CowInput = z.infer<typeof cowInputSchema>
