import { basename } from 'node:path'
import type { KeyedLines, LineSource } from '../program/line-source.ts'
import { readBlocks, segmentsOf } from './archive.ts'

const HOST = /"host"\s*:\s*"((?:[^"\\]|\\.){0,300})/

/** The archive as it is now. A monitor may go on adding to it, and every reading must give the same lines. */
export async function archivedEvents(archive: string): Promise<LineSource> {
  const files = await segmentsOf(archive)
  const notes: string[] = []
  let blocks = 0
  for await (const _ of readBlocks(files, (note) => notes.push(note))) blocks++

  async function* read(): AsyncIterable<KeyedLines> {
    let left = blocks
    for await (const block of readBlocks(files, () => {})) {
      if (left-- === 0) return
      const lines = block.lines.toString('latin1').split('\n').slice(0, -1)
      yield { lines, keys: lines.map((line) => HOST.exec(line)?.[1] ?? '') }
    }
  }
  return { description: `The archive ${basename(archive)}`, read, notes: () => notes }
}
