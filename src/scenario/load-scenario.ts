import { statSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { dirname, join, parse } from 'node:path'
import { InputError } from '../model/errors.ts'
import type { Run } from '../model/run.ts'
import type { Scenario } from '../model/scenario.ts'
import { matchSpelling, suggest } from '../model/spelling.ts'
import { parseYaml, type YamlDocument } from '../model/yaml-document.ts'
import { builtInFile, builtInNames } from './built-in.ts'
import { documentOf, draftOf } from './draft.ts'
import { rebasePaths } from './input-paths.ts'
import { applyOverride } from './overrides.ts'
import { resolveDraft } from './resolve.ts'

const MOST_BYTES = 1e6

/** Paths in both start from the working directory. */
export interface LoadedScenario {
  scenario: Scenario
  /** As written, with each override applied. */
  document: Run['document']
}

/** Takes a file or a built-in name, and any number of `key=value` overrides. */
export async function loadScenario(fileOrName: string, overrides: readonly string[] = []): Promise<LoadedScenario> {
  const file = fileOf(fileOrName)
  if (statSync(file).size > MOST_BYTES) throw new InputError(`${file} is over 1 MB, which is too large for a scenario.`)
  return parseScenario(new TextDecoder().decode(await readFile(file)), file, overrides)
}

/** Reads a text as if it were saved in this file. */
export function parseScenario(text: string, file: string, overrides: readonly string[] = []): LoadedScenario {
  return load(parseYaml(text, file), dirname(file), parse(file).name, overrides)
}

/** The scenario of a stored run, to resume it. */
export function reloadScenario(run: Run, directory: string, overrides: readonly string[]): LoadedScenario {
  const where = (): string => `${join(directory, 'run.json')}:`
  return load(
    { value: structuredClone(run.document), where, typed: () => undefined },
    directory,
    run.scenario.name,
    overrides,
  )
}

function load(document: YamlDocument, directory: string, name: string, overrides: readonly string[]): LoadedScenario {
  const draft = draftOf(document)
  draft.general = rebasePaths({ name, ...draft.general }, directory, '.')
  for (const override of overrides) applyOverride(draft, override)
  return { scenario: resolveDraft(draft), document: documentOf(draft) }
}

function fileOf(fileOrName: string): string {
  if (statSync(fileOrName, { throwIfNoEntry: false })?.isFile()) return fileOrName
  const name = matchSpelling(fileOrName, builtInNames())
  if (name) return builtInFile(name)
  throw new InputError(
    `"${fileOrName}" is neither a file nor a built-in scenario. ${suggest(fileOrName, builtInNames())}`,
  )
}
