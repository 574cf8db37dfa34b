import { z } from 'zod'
import { progressModes } from '../../model/program.ts'
import type { Table } from '../../model/row.ts'
import { matchSpelling, suggest } from '../../model/spelling.ts'

export const MOST_LINES = 1e8
const MOST_COLUMNS = 200
/** The stores keep these beside a row's own columns. */
const RESERVED_COLUMNS = ['partition', 'seq', 'write_id']

function spelt<T extends string>(choices: readonly [T, ...T[]]): z.ZodType<T> {
  const error = ({ input }: { input: unknown }): string =>
    `"${String(input)}" is not known. ${suggest(String(input), choices)}`
  return z.preprocess((value) => matchSpelling(String(value), choices) ?? value, z.enum(choices, { error }))
}

const argument = z.union([z.string(), z.number(), z.boolean()], { error: 'put this argument in quotes.' })

export const programSchema = z.strictObject({
  command: z
    .array(argument.transform(String), { error: 'write it as a list, such as [awk, -f, mine.awk].' })
    .min(1)
    .optional()
    .describe('The program and its arguments. No shell reads them'),
  progress: spelt(progressModes).default('whole').describe('How its output settles its input'),
  compare: z.boolean().default(true).describe('false for a program whose output varies from run to run'),
  separator: z.string().length(1).optional().describe("Between the output's columns. Found from its start by default"),
  directory: z.string().min(1).default('.').describe("Where the program runs. The scenario's folder by default"),
})

const plugsSchema = z.strictObject({
  houses: z.int().min(1).max(10_000).default(40),
  readings: z.int().min(1).max(MOST_LINES).default(200_000),
  seed: z.int().default(1),
})

const keyPart = z.union([z.int().min(1, 'columns are counted from 1.'), z.string().min(1)])

/** What `input` may hold for a program. */
export const linesShape = {
  lines: z.string().min(1).optional().describe('A file with one record on each line'),
  key: z
    .union([keyPart, z.array(keyPart).min(1)])
    .optional()
    .describe("What to partition by: a JSON field, a column's name or its number from 1, or a list of these"),
  header: z.boolean().optional().describe('Whether the first line names the columns, and so is not sent'),
  separator: z.string().length(1).optional().describe("Between the columns. Found from the file's start by default"),
  plugs: plugsSchema.optional().describe('Seeded smart-plug readings, in the layout of DEBS 2014'),
}

export const outputSchema = z
  .record(z.string(), spelt(['text', 'integer', 'double']), {
    error: 'write it as a map of columns, such as { plug: text, median: double }.',
  })
  .superRefine((columns, context) => {
    const names = Object.keys(columns)
    const refuse = (path: string[], message: string): void => context.addIssue({ code: 'custom', path, message })
    if (names.length === 0 || names.length > MOST_COLUMNS) refuse([], `name from 1 to ${MOST_COLUMNS} columns.`)
    for (const name of names) {
      if (!/^[a-z][a-z0-9_]{0,47}$/.test(name))
        refuse([name], "a column's name is a lower-case letter and up to 47 more letters, digits or underscores.")
      if (RESERVED_COLUMNS.includes(name)) refuse([name], 'the stores use this name themselves. Choose another.')
    }
  })

export type ProgramKeys = z.infer<typeof programSchema>
export type PlugsKeys = z.infer<typeof plugsSchema>
export type LinesKeys = z.infer<z.ZodObject<typeof linesShape>>
export type OutputKeys = z.infer<typeof outputSchema>

export function tableOf(output: OutputKeys): Table {
  return Object.entries(output).map(([name, type]) => ({ name, type }))
}
