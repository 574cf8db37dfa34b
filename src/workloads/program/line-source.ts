import { createHash } from 'node:crypto'
import { InputError } from '../../model/errors.ts'
import { formatCount } from '../../model/units.ts'
import type { InputSummary } from '../../model/workload.ts'
import { MOST_LINES } from './keys.ts'

const MOST_KEYS = 5e6

/** Lines and keys are Latin-1 strings, one character to a byte, so that any encoding passes through unchanged. */
export interface KeyedLines {
  lines: string[]
  /** Null if the input has no key. */
  keys: string[] | null
}

/** One lap of a program's input. */
export interface LineSource {
  description: string
  /** Gives the same lines each time. */
  read(): AsyncIterable<KeyedLines> | Iterable<KeyedLines>
  /** What the last reading left out. */
  notes(): string[]
}

/** Reads the whole input, so that a bad line is refused before anything starts. */
export async function summarise(source: LineSource, signal: AbortSignal): Promise<InputSummary> {
  const { description } = source
  const hash = createHash('sha256')
  const distinct = new Set<string>()
  let samples = 0
  let bytes = 0
  for await (const { lines, keys } of source.read()) {
    signal.throwIfAborted()
    const text = [...lines, ...(keys ?? []), ''].join('\n')
    hash.update(text, 'latin1')
    bytes += text.length
    samples += lines.length
    for (const key of keys ?? []) if (!distinct.has(key)) distinct.add(detached(key))
    if (samples > MOST_LINES) throw new InputError(`${description} has over ${formatCount(MOST_LINES)} lines.`)
    if (distinct.size > MOST_KEYS)
      throw new InputError(`${description} has over ${formatCount(MOST_KEYS)} keys. Leave input.key out.`)
  }
  if (samples === 0) throw new InputError(`${description} has no lines to send.`)
  return { description, digest: hash.digest('hex'), keys: distinct.size, samples, bytes, notes: source.notes() }
}

/** A copy, since V8 keeps a whole chunk of the file in memory for as long as a slice of it lives. */
export function detached(key: string): string {
  return Buffer.from(key, 'latin1').toString('latin1')
}

export function utf8Of(latin1: string): string {
  return Buffer.from(latin1, 'latin1').toString()
}
