import { accessSync, constants, statSync } from 'node:fs'
import { delimiter, resolve } from 'node:path'
import { InputError } from '../model/errors.ts'
import type { Program } from '../model/program.ts'

export interface Launch {
  command: readonly string[]
  /** To add to this process's environment. */
  env: Readonly<Record<string, string>>
}

/** What really starts a program. Throws if its command does not exist. */
export function launchOf(program: Program, env: Readonly<Record<string, string>> = {}): Launch {
  const { command, progress, flush = true, directory = '.' } = program
  const file = command[0] ?? ''
  const folders = (env.PATH ?? process.env.PATH ?? '').split(delimiter)
  const isFound = (name: string): boolean =>
    (name.includes('/') ? [''] : folders).some((folder) => isExecutable(resolve(directory, folder, name)))
  if (!statSync(directory, { throwIfNoEntry: false })?.isDirectory())
    throw new InputError(`The program's directory ${directory} does not exist.`)
  if (!isFound(file)) {
    const why = file.includes('/') ? `${resolve(directory, file)} is not an executable file` : 'it is not on the PATH'
    const hint = /\s/.test(file) ? ' Give the program and each argument as separate items of a list.' : ''
    throw new InputError(`The command "${file}" cannot be started: ${why}.${hint}`)
  }
  // A chunk's output is of no use before its program exits, and that flushes it.
  if (!flush || progress === 'chunk') return { command, env }
  return {
    command: isFound('stdbuf') ? ['stdbuf', '-oL', ...command] : command,
    env: { PYTHONUNBUFFERED: '1', ...env },
  }
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK)
    return statSync(path).isFile()
  } catch {
    return false
  }
}
