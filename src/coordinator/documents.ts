import { isUtf8 } from 'node:buffer'
import { createHash } from 'node:crypto'
import { chmodSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import type { Folder } from './folder.ts'
import { kindOf } from './kinds.ts'
import type { DocumentEntry, SavedDocument } from './protocol.ts'
import { Refusal } from './refusal.ts'

const MOST_BYTES = 1e6

/** The flows and scenarios of the served folder. */
export class Documents {
  constructor(private readonly folder: Folder) {}

  async list(): Promise<DocumentEntry[]> {
    return (await this.folder.find('**/*.{yaml,yml}')).flatMap((path) => {
      try {
        const file = this.fileOf(path)
        const kind = kindOf(path, bytesOf(file, path)?.toString() ?? '')
        return kind ? [{ path, kind, modifiedAt: statSync(file).mtime.toISOString() }] : []
      } catch {
        return []
      }
    })
  }

  fileOf(path: string): string {
    const file = this.folder.resolve(path)
    if ([path, file].every((name) => /\.ya?ml$/i.test(name))) return file
    throw new Refusal(403, `${path} is not a .yaml or .yml file.`)
  }

  read(path: string): SavedDocument {
    const bytes = bytesOf(this.fileOf(path), path)
    if (!bytes) throw new Refusal(404, `${path} does not exist.`)
    return documentOf(path, bytes)
  }

  /**
   * Writes only over the version that the text was based on, which is null for a new file. Nothing here waits, so no
   * other request can come between the comparison and the write.
   */
  save(path: string, text: string, baseVersion: string | null): SavedDocument {
    const file = this.fileOf(path)
    const old = bytesOf(file, path)
    const bytes = Buffer.from(old?.includes('\r\n') ? text.replace(/\r?\n/g, '\r\n') : text)
    requireSmall(bytes.length, path)
    mkdirSync(dirname(file), { recursive: true })
    const draft = join(dirname(file), `.${basename(file)}.${process.pid}`)
    try {
      writeFileSync(draft, bytes, { flag: 'wx', flush: true })
      if (old) chmodSync(draft, statSync(file).mode)
      // After the slow flush, to leave another program the least time in which to write unseen.
      this.requireVersion(path, baseVersion)
      renameSync(draft, file)
    } finally {
      rmSync(draft, { force: true })
    }
    return documentOf(path, bytes)
  }

  requireVersion(path: string, version: string | null): void {
    const bytes = bytesOf(this.fileOf(path), path)
    const current = bytes ? documentOf(path, bytes) : null
    if ((current?.version ?? null) === version) return
    const what = version === null ? 'already exists' : `has been ${current ? 'changed' : 'deleted'} since you opened it`
    throw new Refusal(409, `${path} ${what}.`, { current })
  }
}

function bytesOf(file: string, path: string): Buffer | undefined {
  const stats = statSync(file, { throwIfNoEntry: false })
  if (!stats) return undefined
  if (!stats.isFile()) throw new Refusal(403, `${path} is not an ordinary file.`)
  requireSmall(stats.size, path)
  return readFileSync(file)
}

function requireSmall(size: number, path: string): void {
  if (size > MOST_BYTES) throw new Refusal(413, `${path} is over 1 MB, which is too large for a flow or a scenario.`)
}

function documentOf(path: string, bytes: Buffer): SavedDocument {
  // Saving would put replacement characters in place of the bytes that could not be read.
  if (!isUtf8(bytes)) throw new Refusal(400, `${path} is not UTF-8 text. Save it as UTF-8.`)
  const text = new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n')
  return { path, text, version: createHash('sha256').update(bytes).digest('hex').slice(0, 16) }
}
