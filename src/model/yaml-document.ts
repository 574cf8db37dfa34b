import { isMap, isNode, isPair, isScalar, isSeq, LineCounter, type Node, parseDocument, visit } from 'yaml'
import type { z } from 'zod'
import { InputError, messageOf } from './errors.ts'
import { matchSpelling, suggest } from './spelling.ts'

export type Path = readonly PropertyKey[]

/** A user's YAML or JSON file, which can say where each of its values is. */
export interface YamlDocument {
  value: unknown
  /** `FILE:LINE:COLUMN` of the path's key, or of the nearest part of it that exists. */
  where(path: Path): string
  /** A scalar as it was typed. Reading it as a number would hide that 10.000 is ambiguous. */
  typed(path: Path): string | undefined
}

export function parseYaml(text: string, file: string): YamlDocument {
  const lineCounter = new LineCounter()
  // Text pasted from a web page has no-break spaces where YAML needs plain ones.
  const plain = text.replace(/\r\n?/g, '\n').replace(/(?<=^|[:,\-{ ])\u00a0+/gm, (spaces) => ' '.repeat(spaces.length))
  const document = parseDocument(plain, { lineCounter, prettyErrors: false, logLevel: 'error' })
  const place = (offset: number): string => {
    const { line, col } = lineCounter.linePos(offset)
    return `${file}:${line}:${col}`
  }
  if (text.includes('\0')) throw new InputError(`${file} is not UTF-8 text. Save it as UTF-8.`)
  const [error] = document.errors
  if (error) throw new InputError(`${place(error.pos[0])} ${error.message}.`)
  // A command's arguments are text: 007 is not 7.
  visit(document, {
    Scalar(key, node, path): void {
      const isArgument =
        typeof key === 'number' && path.some((step) => isPair(step) && matchSpelling(String(step.key), ['command']))
      if (isArgument) node.value = node.source
    },
  })

  function find(path: Path): { node: unknown; offset: number } {
    let node: unknown = document.contents
    let offset = document.contents?.range[0] ?? 0
    for (const step of path) {
      const pair = isMap(node) ? node.items.find(({ key }) => matchSpelling(String(key), [String(step)])) : undefined
      node = isSeq(node) ? node.items[Number(step)] : pair?.value
      const marker = pair?.key ?? node
      if (isNode(marker)) offset = (marker as Node).range?.[0] ?? offset
    }
    return { node, offset }
  }

  try {
    return {
      value: document.toJS(),
      where: (path) => place(find(path).offset),
      typed(path: Path): string | undefined {
        const { node } = find(path)
        return isScalar(node) ? node.source : undefined
      },
    }
  } catch (cause) {
    throw new InputError(`${file}: ${messageOf(cause)}.`)
  }
}

/** Checks a document against a schema of strict objects. Keys may be in another letter case, and numbers in quotes. */
export function checkDocument<T>({ value, where }: Pick<YamlDocument, 'value' | 'where'>, schema: z.ZodType<T>): T {
  if (value === null) throw new InputError(`${where([])} the file is empty.`)
  let respelt = false
  const result = schema.safeParse(value, {
    error(issue): string | undefined {
      if (issue.input === undefined) return 'is missing.'
      if (issue.input === null) return 'has no value.'
      if (issue.code === 'invalid_type' && issue.expected === 'number')
        respelt = unquoteNumber(value, issue.path ?? []) || respelt
      if (issue.code !== 'unrecognized_keys') return undefined
      const known = Object.keys((issue.inst as z.ZodObject).shape)
      const [key = ''] = issue.keys
      const object = issue.input as Record<string, unknown>
      const right = matchSpelling(key, known)
      if (!right) return `unknown key "${key}". ${suggest(key, known)}`
      if (right in object) return `"${right}" is given twice.`
      object[right] = object[key]
      respelt = delete object[key]
      return undefined
    },
  })
  if (result.success) return result.data
  // The messages, and with them the respelling, are made only when they are asked for.
  const { issues } = result.error
  if (respelt) return checkDocument({ value, where }, schema)
  // A misspelt key also makes the right one missing, and the misspelling is the cause.
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? (issues[0] as z.core.$ZodIssue)
  if (issue.code === 'unrecognized_keys')
    throw new InputError(`${where([...issue.path, issue.keys[0] ?? ''])} ${issue.message}`)
  const subject = issue.path.length > 0 ? `${issue.path.join('.')}: ` : ''
  throw new InputError(`${where(issue.path)} ${subject}${issue.message.replace(/^Invalid input: /, '')}`)
}

function unquoteNumber(root: unknown, path: Path): boolean {
  const holder = path.slice(0, -1).reduce((node, step) => Object(node)[step], root) as
    | Record<PropertyKey, unknown>
    | undefined
  const key = path.at(-1) ?? ''
  const text = holder?.[key]
  if (!holder || typeof text !== 'string' || !/^-?\d+(\.\d+)?$/.test(text)) return false
  holder[key] = Number(text)
  return true
}
