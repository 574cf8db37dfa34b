import { dirname, parse, resolve } from 'node:path'
import { InputError } from '../model/errors.ts'
import { checkText, readText } from './document.ts'
import { type Flow, flowSchema } from './flow-file.ts'
import { type FlowGraph, graphOf } from './graph.ts'
import { wiringFaults } from './wiring.ts'

/** A fault in a file, for an editor to mark. Both numbers start at 1. */
export interface Problem {
  line: number
  column: number
  message: string
}

export type FlowCheck = { ok: true; flow: Flow; graph: FlowGraph } | { ok: false; problems: Problem[] }

/** Reads no file. Paths in the flow start from the folder of `file`. */
export function checkFlow(text: string, file: string): FlowCheck {
  try {
    const { value, errorAt } = checkText(text, file, flowSchema)
    const flow = { ...value, name: value.name ?? parse(file).name, directory: resolve(dirname(file)) }
    const problems = wiringFaults(flow).map(({ path, message }) => problemOf(errorAt(path, message), file))
    return problems.length > 0 ? { ok: false, problems } : { ok: true, flow, graph: graphOf(flow) }
  } catch (error) {
    if (error instanceof InputError) return { ok: false, problems: [problemOf(error, file)] }
    throw error
  }
}

/** Throws an `InputError` with a line for each problem. */
export async function loadFlow(file: string): Promise<Flow> {
  const check = checkFlow(await readText(file), file)
  if (check.ok) return check.flow
  const lines = check.problems.map(({ line, column, message }) => `${file}:${line}:${column} ${message}`)
  throw new InputError(lines.join('\n'))
}

export function problemOf({ message }: InputError, file: string): Problem {
  const [, line, column, rest] = /^:(\d+):(\d+) (.*)$/s.exec(message.slice(file.length)) ?? []
  return { line: Number(line ?? 1), column: Number(column ?? 1), message: rest ?? message }
}
