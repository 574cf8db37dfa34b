import { createReadStream } from 'node:fs'
import { LineSplitter } from '../../model/line-splitter.ts'

export class LongLine extends Error {}

/** A file's lines as Latin-1, a batch at a time. The last one needs no newline. */
export async function* fileLines(
  file: string,
  mostLineBytes = Number.POSITIVE_INFINITY,
  newline = '\n',
): AsyncGenerator<string[], void> {
  const splitter = new LineSplitter()
  let count = 0
  for await (const text of createReadStream(file, 'latin1')) {
    const lines = splitter.push(newline === '\n' ? text : text.replaceAll(newline, '\n'))
    // A piece is shorter than any limit, so only a line that began in an earlier piece can be over it.
    if ((lines[0] ?? splitter.unfinished).length > mostLineBytes) throw new LongLine(`${count + 1}`)
    count += lines.length
    if (lines.length > 0) yield lines
  }
  if (splitter.unfinished !== '') yield [splitter.unfinished]
}

export async function firstLines(batches: AsyncIterable<string[]>, count: number): Promise<string[]> {
  let first: string[] = []
  for await (const lines of batches) {
    first = first.concat(lines)
    if (first.length >= count) break
  }
  return first.slice(0, count)
}
