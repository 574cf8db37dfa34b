import { readdirSync, statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { InputError } from '../model/errors.ts'

/** Each is held open. */
const MOST_FILES = 2000
const COMPRESSED = /\.(gz|bz2|xz|zst|zip|lz4)$/i
const ROTATED_SUFFIX = '[._-](?:\\d[\\d._-]*|old)'

export interface LogFile {
  path: string
  /** Stays with the file when it is renamed. */
  identity: string
  /** Not a rotated file, such as access.log.1 or access.log-20240101. */
  isLive: boolean
}

export const identityOf = ({ dev, ino }: { dev: bigint; ino: bigint }): string => `${dev}:${ino}`

/** The files that a name with `*` in it matches, and their rotated forms. Those come first, oldest first. */
export function familyOf(pattern: string): LogFile[] {
  const folder = dirname(pattern)
  if (!statSync(folder, { throwIfNoEntry: false })) return []
  const parts = basename(pattern).split('*')
  const stem = parts.map(RegExp.escape).join('.*')
  const member = new RegExp(`^${stem}(?:${ROTATED_SUFFIX})?$`)
  const rotated = new RegExp(`^${stem}${ROTATED_SUFFIX}$`)
  const names = readdirSync(folder).filter((name) => member.test(name) && !COMPRESSED.test(name))
  if (names.length > MOST_FILES) throw new InputError(`${pattern} matches over ${MOST_FILES} files.`)
  const files = names.flatMap((name) => {
    const path = join(folder, name)
    const stats = statSync(path, { bigint: true, throwIfNoEntry: false })
    if (!stats?.isFile()) return []
    return { path, identity: identityOf(stats), isLive: !rotated.test(name), changedNs: stats.mtimeNs }
  })
  return files.sort((a, b) => Number(a.isLive) - Number(b.isLive) || Number(a.changedNs - b.changedNs))
}
