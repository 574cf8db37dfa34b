import { z } from 'zod'
import type { Table } from '../model/row.ts'
import { declarations } from '../model/settings.ts'
import { storeNames } from '../model/sink.ts'
import { count } from '../model/units.ts'
import {
  amount,
  type Context,
  choice,
  filePath,
  matching,
  oneOrMore,
  refuse,
  shortFor,
  topicName,
  word,
} from './values.ts'

export const MOST_PORTS = 64
const SHELL_SYNTAX = /["'\\|&;<>()$`*?~\n]/

/** A list of words, or plain words with spaces between. */
const command = z.preprocess(
  (value, context) => {
    if (typeof value !== 'string') return value
    if (!SHELL_SYNTAX.test(value)) return value.split(/\s+/).filter(Boolean)
    return refuse(context, [], "no shell reads this. Write a list, such as [awk, '{ print $1 }'] or [sh, -c, '…'].")
  },
  z.array(matching(/^[^\0]*$/, 'an argument cannot hold a zero byte.')).min(1, 'give the program and its arguments.'),
)

const sqlName = matching(/^[a-z][a-z\d_]{0,47}$/, 'it has up to 48 lower-case letters, digits and underscores.')

const columns = z
  .record(z.string(), choice(['text', 'integer', 'double'] as const), 'give each name its type, as in { plug: text }.')
  .transform((types, context): Table => {
    const table = Object.entries(types).map(([name, type]) => ({ name, type }))
    if (table.length === 0) refuse(context, [], 'name at least one column.')
    for (const { name } of table) {
      const { error } = sqlName.safeParse(name)
      if (error) refuse(context, [name], `${error.issues[0]?.message}`)
      if (['partition', 'seq', 'write_id'].includes(name))
        refuse(context, [name], 'every table has this column already.')
    }
    return table
  })

/** With neither key, a port is stdin or stdout. */
const port = {
  pipe: filePath.optional().describe('A named pipe'),
  file: filePath.optional().describe('An ordinary file'),
}

export const inputShape = { topic: topicName, ...port }

const output = z
  .strictObject({
    topic: topicName.optional(),
    store: choice(storeNames).optional(),
    table: sqlName.optional(),
    columns: columns.optional(),
    ...port,
  })
  .superRefine(({ topic, store, table, columns }, context) => {
    if (topic && (store || table || columns)) refuse(context, ['topic'], 'an output is a topic or a store, not both.')
    if (!topic && !(store && table)) refuse(context, [], 'give a topic, or a store and a table.')
  })

/** The keys that an adapter's file shares with a flow's step. */
export const stepShape = {
  command,
  env: z.record(z.string().regex(/^[a-z_]\w*$/i), word).default({}),
  progress: choice(['whole', 'chunk', 'line', 'marked'] as const).default('whole'),
  framing: choice(['lines', 'length'] as const).default('lines'),
  inputs: oneOrMore(shortFor('topic', z.strictObject(inputShape)), MOST_PORTS),
  outputs: oneOrMore(shortFor('topic', output), MOST_PORTS),
  commitPeriod: amount(declarations.commitPeriod.form).default(declarations.commitPeriod.fallback),
  maxUncommitted: amount(declarations.maxUncommitted.form).default(declarations.maxUncommitted.fallback),
  kafkaBuffer: amount(declarations.kafkaBuffer.form).optional(),
  parallelism: amount(declarations.parallelism.form).default(declarations.parallelism.fallback),
  restarts: amount({ quantity: count, least: 0, most: 1e6 }).optional(),
}

/** One program, with what it reads and writes. Durations are in milliseconds. */
export type Step = z.output<z.ZodObject<typeof stepShape>>

export function checkStep(_step: Step, _context: Context): void {}
