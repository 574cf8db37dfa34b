import { createReadStream } from 'node:fs'
import { text } from 'node:stream/consumers'
import type { z } from 'zod'
import { InputError, messageOf } from '../model/errors.ts'
import { matchSpelling } from '../model/spelling.ts'
import { checkDocument, type Path, parseYaml, type YamlDocument } from '../model/yaml-document.ts'

export const MOST_DOCUMENT_BYTES = 1e6

export interface Checked<T> {
  value: T
  /** An error that starts with the place of the value at `path`. */
  errorAt(path: Path, message: string): InputError
}

export async function readText(file: string): Promise<string> {
  return text(createReadStream(file, { end: MOST_DOCUMENT_BYTES })).catch((error) => {
    throw new InputError(`${file} cannot be read: ${messageOf(error)}`)
  })
}

/** Checks the text of a flow or of an adapter's configuration. */
export function checkText<T>(written: string, file: string, schema: z.ZodType<T>): Checked<T> {
  if (Buffer.byteLength(written) > MOST_DOCUMENT_BYTES)
    throw new InputError(`${file} is over 1 MB, which is too large.`)
  // An argument that lost a letter would reach the program changed.
  if (written.includes('\ufffd')) throw new InputError(`${file} is not UTF-8 text. Save it as UTF-8.`)
  const document = parseYaml(written.replace(/^\ufeff/, ''), file)
  const value = asTyped(document.value, [], document)
  const where = (path: Path): string => document.where(asWritten(path, document.value))
  return {
    value: checkDocument({ value, where }, schema),
    errorAt: (path, message) => new InputError(`${where(path)} ${message}`),
  }
}

const DEEPEST = 8

/** Gives scalars back their text, so that the argument 1.10 does not become 1.1, nor the command `true` a boolean. */
function asTyped(value: unknown, path: Path, document: YamlDocument): unknown {
  if (path.length > DEEPEST) throw new InputError(`${document.where(path)} this is nested too deeply.`)
  if (Array.isArray(value)) return value.map((item, index) => asTyped(item, [...path, index], document))
  if (value && typeof value === 'object') {
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, asTyped(item, [...path, key], document)]),
    )
  }
  const isForProgram = path.some((step) => matchSpelling(String(step), ['command', 'env']))
  const isText = typeof value === 'number' || (isForProgram && typeof value === 'boolean')
  return isText ? (document.typed(path) ?? String(value)) : value
}

/** Drops the index of a list that was written as its only item. */
function asWritten(path: Path, root: unknown): Path {
  let node = root
  return path.filter((step) => {
    if (typeof step === 'number' && !Array.isArray(node)) return false
    const holder = Object(node)
    node = holder[step] ?? holder[matchSpelling(String(step), Object.keys(holder)) ?? '']
    return true
  })
}
