import { createReadStream } from 'node:fs'
import { stat } from 'node:fs/promises'
import { basename } from 'node:path'
import { text } from 'node:stream/consumers'
import { InputError, messageOf } from '../../model/errors.ts'
import { formatBytes, formatCount } from '../../model/units.ts'
import { fileLines, firstLines, LongLine } from './file-lines.ts'
import { findKeyReader } from './key-reader.ts'
import type { LinesKeys } from './keys.ts'
import type { KeyedLines, LineSource } from './line-source.ts'

/** With its key and its batch's header, a line must fit the 1 MiB that a broker takes by default. */
const MOST_LINE_BYTES = 1e6
const OPENING_LINES = 50
const BLANK = /^[ \t\r]*$/
const BOM = /^\xef\xbb\xbf/
const unreadable: [RegExp, string][] = [
  [/^(\xff\xfe|\xfe\xff)/, 'is UTF-16, which has no plain newlines. Save it as UTF-8.'],
  // biome-ignore lint/suspicious/noControlCharactersInRegex: these are the first bytes of gzip and zip
  [/^(\x1f\x8b|PK\x03\x04)/, 'is compressed. Unpack it, or export it as text.'],
]

/** A user's file. A byte-order mark, the CR of a CRLF, empty lines and the header are not sent. */
export async function openLinesInput(file: string, keys: LinesKeys): Promise<LineSource> {
  const found = await stat(file).catch(() => undefined)
  if (!found?.isFile()) throw new InputError(`input.lines: ${file} ${found ? 'is not a file' : 'does not exist'}.`)
  const start = await text(createReadStream(file, { encoding: 'latin1', end: MOST_LINE_BYTES })).catch((error) => {
    throw new InputError(`${file} cannot be read: ${messageOf(error)}`)
  })
  const fault = unreadable.find(([pattern]) => pattern.test(start))?.[1]
  if (fault) throw new InputError(`${file} ${fault}`)
  const newline = start.includes('\n') ? '\n' : '\r'
  const opening = await firstLines(plainLines(file, newline), OPENING_LINES)
  const { headerLines, keyOf } = findKeyReader(file, opening, keys)
  let emptyLines = 0

  async function* read(): AsyncIterable<KeyedLines> {
    let number = 0
    emptyLines = 0
    for await (const batch of plainLines(file, newline)) {
      const keyed: KeyedLines = { lines: [], keys: keyOf ? [] : null }
      for (const line of batch) {
        if (++number <= headerLines) continue
        if (line === '') {
          emptyLines++
          continue
        }
        keyed.lines.push(line)
        try {
          if (keyOf) keyed.keys?.push(keyOf(line))
        } catch (error) {
          throw new InputError(`${file}:${number} ${messageOf(error)}`)
        }
      }
      yield keyed
    }
  }

  const notes = (): string[] => [
    ...(headerLines > 0 ? [`The header, on line ${headerLines}, is not sent.`] : []),
    ...(emptyLines > 0 ? [`Empty lines are not sent: ${formatCount(emptyLines)}.`] : []),
  ]
  return { description: basename(file), read, notes }
}

async function* plainLines(file: string, newline: string): AsyncIterable<string[]> {
  let isFirst = true
  try {
    for await (const lines of fileLines(file, MOST_LINE_BYTES, newline)) {
      if (isFirst) lines[0] = (lines[0] as string).replace(BOM, '')
      isFirst = false
      yield lines.map((line) => (BLANK.test(line) ? '' : line.endsWith('\r') ? line.slice(0, -1) : line))
    }
  } catch (error) {
    if (!(error instanceof LongLine)) throw error
    throw new InputError(`${file}:${error.message} is over ${formatBytes(MOST_LINE_BYTES)}, the most for one record.`)
  }
}
