import { readdirSync, readFileSync } from 'node:fs'

export const pages = [
  'README.md',
  ...readdirSync('docs').flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
]

export const textOf = (page) => readFileSync(page, 'utf8')

export const blocksOf = (page, language) =>
  [...textOf(page).matchAll(/^```(\w*)\n([\s\S]*?)^```$/gm)].flatMap(([, own, text]) => (own === language ? text : []))

/** With continued lines joined, and comments left out. */
export const commandsOf = (page) =>
  blocksOf(page, 'sh')
    .flatMap((block) => block.replaceAll('\\\n', '').split('\n'))
    .flatMap((line) => line.replace(/\s+# .*/, '') || [])
