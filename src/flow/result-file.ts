import { open, realpath, rename, rm, stat } from 'node:fs/promises'
import type { Writable } from 'node:stream'
import { InputError, messageOf } from '../model/errors.ts'

/** Where a result's bytes go. Disposing of it without `keep` leaves an earlier result as it was. */
export interface ResultFile extends AsyncDisposable {
  write(bytes: Buffer): Promise<void>
  keep(): Promise<void>
}

export function resultStream(stream: Writable): ResultFile {
  return {
    write: (bytes) =>
      new Promise((resolve, reject) => stream.write(bytes, (error) => (error ? reject(error) : resolve()))),
    async keep(): Promise<void> {},
    async [Symbol.asyncDispose](): Promise<void> {},
  }
}

/** The file gets its name only when the flow has finished, so that part of a result never passes for the whole. */
export async function openResultFile(file: string): Promise<ResultFile> {
  const found = await stat(file).catch(() => undefined)
  if (found?.isFIFO()) throw new InputError(`${file} is a pipe. Leave the file out, and pipe the flow's stdout.`)
  const target = found?.isFile() ? await realpath(file) : file
  // A device such as /dev/null must not be replaced.
  const draft = found && !found.isFile() ? undefined : `${target}.${process.pid}.partial`
  const handle = await open(draft ?? target, draft ? 'wx' : 'w', found?.mode).catch((error) => {
    const cause = { ENOENT: 'its folder does not exist', EEXIST: 'another flow is writing it' }[String(error.code)]
    throw new InputError(`${file} cannot be written: ${cause ?? messageOf(error)}.`)
  })
  return {
    write: (bytes) => handle.writeFile(bytes),
    async keep(): Promise<void> {
      await handle.close()
      if (draft) await rename(draft, target)
    },
    async [Symbol.asyncDispose](): Promise<void> {
      await handle.close()
      if (draft) await rm(draft, { force: true })
    },
  }
}
