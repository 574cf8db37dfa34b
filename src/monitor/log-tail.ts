import { closeSync, fstatSync, openSync } from 'node:fs'
import { nowMs } from '../model/time.ts'
import { type Cursor, cursorAtEnd, headOf, holds, isCopyOf, readOn, START } from './log-cursor.ts'
import { familyOf, identityOf, type LogFile } from './log-family.ts'

/** A writer goes on with a renamed file until it is told to open the new one. */
const LINGER_MS = 60_000

interface Opened {
  descriptor: number
  identity: string
}

/** The lines between two rotations. */
interface Generation {
  cursor: Cursor
  /** Undefined from a truncation or a restart until its lines are found again. */
  file: Opened | undefined
  grewAtMs: number
}

export interface TailOptions {
  /** Where an earlier run stopped, or else where to begin in the files that are there now. */
  from: readonly Cursor[] | 'start' | 'end'
  warn(message: string): void
  clock?: () => number
}

/** Follows a log through renames, copy-truncates and dated names, and gives each line once. */
export class LogTail implements Disposable {
  private generations: Generation[] = []
  private readonly clock: () => number

  constructor(
    private readonly pattern: string,
    private readonly options: TailOptions,
  ) {
    const { from, clock = nowMs } = options
    this.clock = clock
    if (typeof from !== 'string') for (const cursor of from) this.add(cursor, undefined)
    this.findFiles()
    if (from !== 'end') return
    for (const generation of this.generations) generation.cursor = cursorAtEnd((generation.file as Opened).descriptor)
  }

  get cursors(): Cursor[] {
    return this.generations.map(({ cursor }) => cursor).filter(({ offset }) => offset > 0)
  }

  /** The next lines, up to a megabyte of them. None means that there are no more for now. */
  read(): string[] {
    const family = new Map(this.findFiles().map((file) => [file.identity, file]))
    for (const generation of this.generations) {
      const { descriptor, identity } = generation.file as Opened
      const isOver = !family.get(identity)?.isLive && this.clock() - generation.grewAtMs > LINGER_MS
      for (;;) {
        const next = readOn(descriptor, generation.cursor, isOver)
        if (!next) return []
        if (next.cursor === generation.cursor) break
        generation.cursor = next.cursor
        generation.grewAtMs = this.clock()
        if (next.lines.length > 0) return next.lines
      }
      if (!isOver || family.has(identity)) continue
      release(generation)
      this.generations = this.generations.filter((other) => other !== generation)
    }
    return []
  }

  [Symbol.dispose](): void {
    this.generations.forEach(release)
  }

  private add(cursor: Cursor, file: Opened | undefined): void {
    this.generations.push({ cursor, file, grewAtMs: this.clock() })
  }

  private findFiles(): LogFile[] {
    const truncated = this.generations.filter(({ file, cursor }) => file && !holds(file.descriptor, cursor))
    truncated.forEach(release)
    // A copy is made before its original is truncated, so this listing has it.
    const family = familyOf(this.pattern)
    const listed = new Set(family.map(({ identity }) => identity))
    // A file of which nothing has been read takes a new place in the order, after any copy of its earlier lines.
    this.generations
      .filter(({ file, cursor }) => cursor.offset === 0 && listed.has(file?.identity ?? ''))
      .forEach(release)
    const known = new Set(this.generations.map(({ file }) => file?.identity))
    const opened = family.flatMap(({ path, identity, isLive }) => {
      const file = known.has(identity) ? undefined : open(path)
      if (!file) return []
      // It may have been rotated since the listing.
      if (file.identity === identity && known.add(identity)) return { ...file, isLive }
      closeSync(file.descriptor)
      return []
    })
    const originals = [...this.generations.flatMap(({ file }) => file ?? []), ...opened].filter(({ identity }) =>
      family.some((file) => file.isLive && file.identity === identity),
    )
    for (const file of opened) if (!this.adopt(file, file.isLive, originals)) closeSync(file.descriptor)
    if (truncated.some(({ file }) => !file))
      this.options.warn(`${this.pattern} was truncated with no plain copy beside it, so its last lines may be missed.`)
    this.generations = this.generations.filter(({ file }) => file)
    return family
  }

  /** Gives false for a copy whose original is still being read. */
  private adopt(file: Opened, isLive: boolean, originals: readonly Opened[]): boolean {
    const { descriptor } = file
    const head = headOf(descriptor)
    if (!isLive && (head === '' || originals.some((original) => headOf(original.descriptor).startsWith(head))))
      return false
    const begun = this.generations.filter(({ cursor }) => cursor.offset > 0)
    const sources = begun.filter(({ cursor }) => (isLive ? holds : isCopyOf)(descriptor, cursor))
    const lost = sources.find((source) => !source.file)
    if (lost) {
      lost.file = file
      if (!holds(descriptor, lost.cursor)) lost.cursor = cursorAtEnd(descriptor)
    } else if (isLive || sources.length === 0) this.add(START, file)
    else return false
    return true
  }
}

function open(path: string): Opened | undefined {
  try {
    const descriptor = openSync(path, 'r')
    return { descriptor, identity: identityOf(fstatSync(descriptor, { bigint: true })) }
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined
    throw error
  }
}

function release(generation: Generation): void {
  if (generation.file) closeSync(generation.file.descriptor)
  generation.file = undefined
}
