import { z } from 'zod'
import { defaultTuning } from '../adapter/options.ts'
import { framings, progressModes } from '../model/program.ts'
import { declarations } from '../model/settings.ts'
import { storeNames } from '../model/sink.ts'
import { bytes, count, duration } from '../model/units.ts'
import { outputSchema, tableOf } from '../workloads/program/keys.ts'
import { amount, type Context, choice, matching, oneOrMore, refuse, shortFor, topicName, word } from './values.ts'

export const MOST_PORTS = 64
const SHELL_SYNTAX = /["'\\|&;<>()$`*?~\n]/

const argument = matching(/^[^\0]*$/, 'it cannot hold a zero byte.')

/** A list of words, or plain words with spaces between. */
const command = z.preprocess((value, context) => {
  if (typeof value !== 'string') return value
  if (!SHELL_SYNTAX.test(value)) return value.split(/\s+/).filter(Boolean)
  return refuse(context, [], "no shell reads this. Write a list, such as [awk, '{ print $1 }'] or [sh, -c, '…'].")
}, z.array(argument))

export const framing = choice(framings)

/** With neither a pipe nor a file, a stream is stdin or stdout. */
const stream = {
  pipe: word.optional().describe('The name of a named pipe. The command says {{NAME}} for its path'),
  file: word.optional().describe('The name of an ordinary file. The command says {{NAME}} for its path'),
  framing: framing.optional(),
}

function checkStream({ pipe, file }: { pipe?: string; file?: string }, context: Context): void {
  if (pipe !== undefined && file !== undefined) refuse(context, ['file'], 'a stream is a pipe or a file, not both.')
}

export const inputSchema = z.strictObject({ topic: topicName, ...stream }).superRefine(checkStream)

const output = z
  .strictObject({
    topic: topicName.optional(),
    store: choice(storeNames).optional(),
    table: matching(/^[a-z][a-z\d_]{0,47}$/, 'it has up to 48 lower-case letters, digits and underscores.').optional(),
    columns: outputSchema.transform(tableOf).optional().describe('Without them, a row is the line'),
    separator: matching(/./s, 'it is empty.').optional().describe('Between the columns. A tab by default'),
    printsSeq: z.boolean().optional().describe('A marked program numbers its rows itself'),
    ...stream,
  })
  .superRefine(checkStream)
  .superRefine(({ topic, store, table, columns, separator }, context) => {
    if (!topic && !store) refuse(context, [], 'give a topic, or a store and a table.')
    else if (store && !table) refuse(context, ['table'], 'is missing.')
    else if (!store && (table || columns || separator)) refuse(context, ['store'], 'is missing.')
  })

/** The keys that an adapter's file shares with a flow's step. */
export const stepShape = {
  command,
  env: z.record(z.string().regex(/^[a-zA-Z_]\w*$/), argument).default({}),
  progress: choice(progressModes).default('whole'),
  framing: framing.default('lines'),
  flush: z.boolean().default(true).describe('Makes the program flush each line, where that is possible'),
  inputs: oneOrMore(shortFor('topic', inputSchema), MOST_PORTS),
  outputs: oneOrMore(shortFor('topic', output), MOST_PORTS).default([]),
  commitPeriod: amount(declarations.commitPeriod.form).default(defaultTuning.commitPeriodMs),
  maxUncommitted: amount(declarations.maxUncommitted.form).default(defaultTuning.maxUncommitted),
  kafkaBuffer: amount(declarations.kafkaBuffer.form).default(defaultTuning.fetchBytes),
  rowsPerWrite: amount(declarations.rowsPerWrite.form).default(defaultTuning.rowsPerWrite),
  maxRecord: amount({ quantity: bytes, least: 1, most: 64 * 2 ** 20 }).default(defaultTuning.maxRecordBytes),
  parallelism: amount(declarations.parallelism.form).default(defaultTuning.instances),
  restarts: amount({ quantity: count, least: 0, most: 1e6 }).optional(),
  mayRenumber: z.boolean().optional().describe('Lets one whole program read several partitions and write to a store'),
  restartDelay: amount({ quantity: duration, least: 0, most: 30_000 }).default(defaultTuning.restartDelayMs),
}

/** One program, with what it reads and writes. Durations are in milliseconds. */
export type Step = z.output<z.ZodObject<typeof stepShape>>
