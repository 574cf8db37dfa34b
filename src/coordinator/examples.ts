import { constants, copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { dirname, join, parse, relative } from 'node:path'
import { parse as parseYaml, stringify } from 'yaml'
import { packageFile } from '../model/package-file.ts'
import { builtInNames } from '../scenario/built-in.ts'
import type { Documents } from './documents.ts'
import type { Folder } from './folder.ts'
import { homeOf, kinds } from './kinds.ts'
import type { Example, Kind, SavedDocument } from './protocol.ts'
import { Refusal } from './refusal.ts'

const textOf = (kind: Kind, name: string): string => readFileSync(packageFile(`${homeOf(kind)}/${name}.yaml`), 'utf8')

export function listExamples(): Example[] {
  const flows = readdirSync(packageFile('flows')).flatMap((file) => /^(.+)\.yaml$/.exec(file)?.[1] ?? [])
  const names = { flow: flows.sort(), scenario: builtInNames() }
  return kinds.flatMap((kind) =>
    names[kind].map((name) => ({ kind, name, description: String(parseYaml(textOf(kind, name)).description ?? '') })),
  )
}

export interface Copy {
  kind: Kind
  example: string
  name: string
}

/** Also copies the data and programs that the example names, but never over a file that is there. */
export function copyExample({ kind, example, name }: Copy, folder: Folder, documents: Documents): SavedDocument {
  if (!listExamples().some((each) => each.kind === kind && each.name === example))
    throw new Refusal(404, `There is no built-in ${kind} called "${example}".`)
  const home = homeOf(kind)
  const path = `${home}/${/\.ya?ml$/i.test(name) ? name : `${name}.yaml`}`
  documents.requireVersion(path, null)
  const text = textOf(kind, example)
    .replace(/^# yaml-language-server: .*\n/, '')
    .replace(/^name: .*\n/m, () => stringify({ name: parse(path).name }))
  for (const [word] of text.matchAll(/[\w./-]+\.\w+/g)) {
    const shipped = join(packageFile(home), word)
    if (/\.ya?ml$/.test(word) || !statSync(shipped, { throwIfNoEntry: false })?.isFile()) continue
    const copy = folder.resolve(relative(packageFile(''), shipped))
    mkdirSync(dirname(copy), { recursive: true })
    if (!existsSync(copy)) copyFileSync(shipped, copy, constants.COPYFILE_EXCL)
  }
  return documents.save(path, text, null)
}
