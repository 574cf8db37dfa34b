// Builds the adapter as one file that needs only Node, from dist/. The argument is where to put it.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { build } from 'vite'

const dist = fileURLToPath(new URL('../dist', import.meta.url))
const outFile = resolve(process.argv[2] ?? join(dist, 'kappabench-adapter.mjs'))
const require = createRequire(import.meta.url)

const portableCodecs = {
  name: 'portable-codecs',
  enforce: 'pre',
  resolveId(id, importer) {
    if (id.endsWith('/crc32c.js') && importer.startsWith(dist)) return join(dist, 'kafka/portable-crc32c.js')
    // This build of it holds its WebAssembly, where the other reads a file.
    return id === '@platformatic/wasm-utils' ? this.resolve(`${id}/bundled`, importer) : null
  },
  // The bundler follows `require` only where a module has not made its own.
  transform: (code, id) => (id.endsWith('/murmur2.js') ? code.replace(/^const require = .*$/m, '') : null),
}

/** HBase's client finds its modules and its .proto files on disk as it runs. Here they are found at once. */
function hbaseWithoutFiles() {
  const entry = require.resolve('hbase-rpc-client')
  const fromClient = createRequire(entry)
  const protoFolder = join(dirname(entry), 'proto')
  const protos = readdirSync(protoFolder).map((name) => [name, readFileSync(join(protoFolder, name), 'utf8')])
  const fakeFs = `({ readFileSync: (path) => PROTOS[path.split('/').pop()] })`
  const zooKeeper = createRequire(fromClient.resolve('zookeeper-watcher')).resolve('node-zookeeper-client')
  const protobuf = fromClient.resolve('protobufjs')
  const required = (path) => `require(${JSON.stringify(path)})`
  return {
    name: 'hbase-without-files',
    transform(code, id) {
      if (id === protobuf) {
        const table = `const PROTOS = ${JSON.stringify(Object.fromEntries(protos))};`
        return table + code.replace(/require\(["']fs["']\)/g, fakeFs)
      }
      if (id.startsWith(join(dirname(entry), 'lib'))) return code.replaceAll('__dirname', '"/lib"')
      if (id !== join(dist, 'sinks/hbase/protocol.js')) return null
      const rewritten = code
        .replace(/^const fromPackage = .*$/m, '')
        .replace(/createRequire\(fromPackage.*'node-zookeeper-client'\)/, required(zooKeeper))
        .replace(/fromPackage\('([^']+)'\)/g, (_, name) => required(fromClient.resolve(name)))
        .replace('fromPackage.resolve(`./proto/', '(`/proto/')
      return rewritten.includes('fromPackage') ? this.error(`${id} loads something in a new way.`) : rewritten
    },
  }
}

const { output } = await build({
  configFile: false,
  logLevel: 'error',
  plugins: [portableCodecs, hbaseWithoutFiles()],
  ssr: { noExternal: true },
  build: {
    ssr: join(dist, 'cli/adapter-main.js'),
    target: 'node26',
    write: false,
    license: true,
    rolldownOptions: { output: { codeSplitting: false } },
  },
})
const { code } = output.find(({ type }) => type === 'chunk')
const licences = output.find(({ fileName }) => fileName.endsWith('license.md')).source
// The comments that mark each module's start hold paths of the machine that built it.
const text = `${code.replace(/^\s*\/\/#(end)?region.*\n/gm, '')}\n${licences.replace(/^/gm, '// ')}\n`
writeFileSync(outFile, text, { mode: 0o755 })
console.log(outFile)
