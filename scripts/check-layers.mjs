// Checks that a folder of src/ imports only from the layers below its own, and that Kafka clients stay in kafka/.
import { readdirSync, readFileSync } from 'node:fs'
import { dirname, join, sep } from 'node:path'

const layers = [
  ['cli', 'index.ts', 'web'],
  ['coordinator'],
  ['monitor'],
  ['sweep', 'flow', 'report'],
  ['trial', 'scenario', 'analysis'],
  ['processors', 'source', 'observer', 'workloads'],
  ['adapter'],
  ['sinks', 'services', 'inputs'],
  ['kafka', 'runtimes', 'results'],
  ['model'],
]
const kafkaClients = ['kafkajs', '@platformatic/kafka', '@platformatic/kafka/apis']
const root = process.argv[2] ?? 'src'

const folderOf = (path) => path.split(sep)[0]
const depthOf = (folder) => layers.findIndex((layer) => layer.includes(folder))

function faultOf(file, specifier, typeOnly) {
  const from = folderOf(file)
  if (kafkaClients.includes(specifier) && from !== 'kafka') return 'only kafka/ may import a Kafka client'
  if (from === 'model' && /^node:(fs|net|http|child_process)/.test(specifier)) return 'model/ does no I/O'
  if (!specifier.startsWith('.')) return undefined
  const to = folderOf(join(dirname(file), specifier))
  if (from === 'web' && to !== from && !typeOnly) return 'web/ imports only types from other folders'
  return to === from || depthOf(to) > depthOf(from) ? undefined : `${to} is not in a layer below ${from}`
}

const faults = []
for (const file of readdirSync(root, { recursive: true }).filter((name) => /\.tsx?$/.test(name))) {
  if (depthOf(folderOf(file)) < 0) faults.push(`${file}: its folder is in no layer`)
  const imports = /\b(import type [^']*?)?(?:from |import[ (])'([^']+)'/g
  for (const [, typeOnly, specifier] of readFileSync(join(root, file), 'utf8').matchAll(imports)) {
    const fault = faultOf(file, specifier, typeOnly)
    if (fault) faults.push(`${file} imports ${specifier}: ${fault}`)
  }
}
console.log(faults.join('\n') || 'Imports follow the layers.')
process.exitCode = faults.length > 0 ? 1 : 0
