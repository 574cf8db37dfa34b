import { lstatSync, realpathSync, statSync } from 'node:fs'
import { dirname, isAbsolute, join, sep } from 'node:path'
import { glob } from 'tinyglobby'
import { InputError } from '../model/errors.ts'
import { Refusal } from './refusal.ts'

const MOST_DEPTH = 5

/** The served folder. Every path that comes in a request goes through `resolve`. */
export class Folder {
  readonly root: string

  constructor(directory: string) {
    if (!statSync(directory, { throwIfNoEntry: false })?.isDirectory())
      throw new InputError(`${directory} is not a folder.`)
    this.root = realpathSync(directory)
  }

  /** The real place of a file, which need not exist yet. It is refused if it, or a link on the way, leads outside. */
  resolve(path: string): string {
    const isPlain = !isAbsolute(path) && path.split('/').every((part) => /^[^.\p{Cc}]\P{Cc}*$/u.test(part))
    const real = isPlain ? realPlace(join(this.root, path)) : undefined
    if (real?.startsWith(join(this.root, sep))) return real
    throw new Refusal(403, `${path} is hidden, or outside the served folder.`)
  }

  /** Paths from the root, in order. Links and hidden folders are not followed. */
  async find(pattern: string): Promise<string[]> {
    const paths = await glob(pattern, {
      cwd: this.root,
      deep: MOST_DEPTH,
      followSymbolicLinks: false,
      caseSensitiveMatch: false,
      ignore: ['**/node_modules/**', '**/.*/**'],
    })
    return paths.sort()
  }

  /** A message with its paths starting from the root. */
  shorten(message: string): string {
    return message.replaceAll(join(this.root, sep), '')
  }
}

/** Undefined for a link that leads nowhere, since a write through it could land anywhere. */
function realPlace(path: string): string | undefined {
  let existing = path
  try {
    while (!lstatSync(existing, { throwIfNoEntry: false })) existing = dirname(existing)
    return realpathSync(existing) + path.slice(existing.length)
  } catch {
    return undefined
  }
}
