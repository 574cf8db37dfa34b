import { z } from 'zod'

const seededEventsSchema = z.strictObject({
  hosts: z.int().min(1).max(10_000).default(20),
  seconds: z.int().min(1).max(1e6).default(300),
  seed: z.int().default(1),
})

export const eventsSchema = z
  .union([z.string().min(1), seededEventsSchema], "give an archive's path, or a map of hosts, seconds and seed.")
  .describe("Monitoring events: an archive's path, or seeded hosts")

export type SeededEventsKeys = z.infer<typeof seededEventsSchema>
