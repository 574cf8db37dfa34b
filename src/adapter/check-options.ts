import { InputError } from '../model/errors.ts'
import type { AdapterOptions } from './options.ts'

const MOST_STREAMS = 64
const NAME = /^\w[\w.-]{0,99}$/

export const placeholderOf = (name: string): string => `{{${name}}}`

/** Refuses what could not work or could lose a record. It touches no server and no file. */
export function checkOptions(
  options: Pick<AdapterOptions, 'program' | 'inputs' | 'outputs' | 'retry' | 'scaling'>,
): void {
  const fault =
    faultOfStreams(options) ?? faultOfOutputs(options) ?? faultOfProgress(options) ?? faultOfMechanisms(options)
  if (fault) throw new InputError(fault)
}

type Checked = Parameters<typeof checkOptions>[0]

const repeated = <T>(items: readonly T[]): T | undefined => items.find((item, index) => items.indexOf(item) < index)

function faultOfStreams({ program, inputs, outputs }: Checked): string | undefined {
  const streams = [...inputs, ...outputs]
  if (!program.command[0]) return 'The command is empty.'
  if (inputs.length === 0) return 'The adapter needs at least one input.'
  if (streams.length > MOST_STREAMS) return `The adapter takes at most ${MOST_STREAMS} inputs and outputs.`
  const standard = repeated(streams.map(({ via }) => via).filter((via) => via.startsWith('std')))
  if (standard) return `Only one stream can be ${standard}. Make the others pipes or files.`
  const topic = repeated(inputs.map(({ topic }) => topic))
  if (topic) return `Two inputs read ${topic}, and a group has only one position in it.`
  const named = streams.filter(({ via }) => via === 'pipe' || via === 'file')
  for (const { via, name } of named) {
    if (!name || !NAME.test(name))
      return `A ${via} needs a name of up to 100 letters, digits, dots, dashes and underscores.`
    if (!program.command.some((argument) => argument.includes(placeholderOf(name))))
      return `The command never says ${placeholderOf(name)}, so the program cannot find that ${via}.`
  }
  // Some file systems ignore case.
  const name = repeated(named.map(({ name }) => name?.toLowerCase()))
  return name && `Two streams have the name ${name}.`
}

function faultOfOutputs({ program, inputs, outputs }: Checked): string | undefined {
  for (const { via, name, topic, places = [], separator, printsSeq } of outputs) {
    const output = `The output ${name ?? via}`
    if (!topic && places.length === 0) return `${output} has neither a topic nor a store.`
    if (inputs.some((input) => input.topic === topic)) return `${output} writes to ${topic}, which is also an input.`
    if (new Set(places.map(({ table }) => JSON.stringify(table))).size > 1)
      return `${output} has stores whose columns differ.`
    if (separator === '') return `${output} has an empty separator.`
    if (printsSeq && program.progress !== 'marked') return `${output} has printsSeq, which only "marked" can use.`
    if (printsSeq && separator !== undefined) return `${output} has a separator, but rows with a seq always have tabs.`
    if (program.progress === 'marked' && !printsSeq && places.length > 0 && outputs.length > 1)
      return `${output} needs printsSeq: another output's marks could start a replay between two of its own.`
    if (!printsSeq && separator === undefined && (places[0]?.table.length ?? 0) > 1)
      return `${output} has several columns, so it needs a separator.`
  }
  const place = repeated(outputs.flatMap(({ places = [] }) => places.map(({ kind, name }) => `${name} in ${kind}`)))
  return place && `Two outputs write to ${place}, where their rows would get the same numbers.`
}

function faultOfProgress({ program: { progress, sockets }, inputs, outputs }: Checked): string | undefined {
  if (progress !== 'whole' && inputs.length > 1)
    return `With several inputs, "${progress}" cannot tell which of them an output settles. Use "whole".`
  if (progress === 'whole' || progress === 'chunk')
    return sockets ? `"${progress}" must see that all input was read, which sockets do not show.` : undefined
  if (outputs.length === 0) return `"${progress}" settles input by output, so it needs an output.`
  if ([...inputs, ...outputs].some(({ via }) => via === 'file'))
    return `An ordinary file is complete only when its writer ends, so "${progress}" cannot use one. Use "chunk" or "whole", or a pipe.`
  return undefined
}

function faultOfMechanisms({ program, outputs, retry, scaling }: Checked): string | undefined {
  if (retry === 'reflow' && outputs.every(({ places = [] }) => places.length === 0))
    return 'retry: reflow is for rows that a store refuses, and no output has a store.'
  if (scaling === 'replace' && program.progress === 'whole')
    return 'scaling: replace would start a "whole" program from the beginning at each switch-over. Use another progress.'
  return undefined
}
