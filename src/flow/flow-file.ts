import { z } from 'zod'
import { runtimeNames } from '../model/service.ts'
import { declarations } from '../model/settings.ts'
import { attachedKafkaSchema } from '../scenario/attach.ts'
import { linesShape } from '../workloads/program/keys.ts'
import { storesSchema } from './clusters.ts'
import { framing, MOST_PORTS, stepShape } from './step.ts'
import { checkStep } from './step-options.ts'
import { amount, choice, filePath, identifier, oneOrMore, refuse, shortFor, topicName, word } from './values.ts'

const MOST_STEPS = 64

export const runtimeChoice = choice(['auto', ...runtimeNames] as const)

const keyPart = word
  .transform((text) => (/^\d+$/.test(text) ? Number(text) : text))
  .refine((part) => part !== 0 && part !== '', 'give a name, or a column counted from 1.')

const source = z.strictObject({
  file: filePath.describe('Each line is a record'),
  topic: topicName,
  rate: amount(declarations.rate.form).optional().describe('Records a second. As fast as possible by default'),
  key: oneOrMore(keyPart, MOST_PORTS).optional().describe('JSON fields or columns. Equal keys share a partition'),
  header: linesShape.header,
  separator: linesShape.separator,
})

const result = z
  .strictObject({
    topic: topicName.optional(),
    table: word.optional(),
    file: filePath.optional().describe('stdout by default'),
    framing: framing.default('lines'),
  })
  .refine(({ topic, table }) => (topic === undefined) !== (table === undefined), 'give either a topic or a table.')

const steps = z
  .record(z.string(), z.strictObject(stepShape).superRefine(checkStep), {
    error: ({ input }) => (input === undefined ? 'is missing.' : 'give each step under its name.'),
  })
  .superRefine((byName, context) => {
    const names = Object.keys(byName)
    if (names.length === 0 || names.length > MOST_STEPS) refuse(context, [], `a flow has 1 to ${MOST_STEPS} steps.`)
    for (const name of names) {
      const { error } = identifier.safeParse(name)
      if (error) refuse(context, [name], `${error.issues[0]?.message}`)
    }
  })

export const flowSchema = z.strictObject({
  name: word.optional(),
  description: word.optional(),
  runtime: runtimeChoice.default('auto'),
  kafka: attachedKafkaSchema.optional().describe('Your cluster. Without it the flow starts a broker'),
  stores: storesSchema,
  partitions: amount(declarations.partitions.form).default(declarations.partitions.fallback),
  source: oneOrMore(source, MOST_PORTS),
  steps,
  results: oneOrMore(shortFor('topic', result), MOST_PORTS).default([]),
})

export interface Flow extends z.output<typeof flowSchema> {
  name: string
  /** Where its paths start, and where its programs run. */
  directory: string
}
