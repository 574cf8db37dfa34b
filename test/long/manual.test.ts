// Runs the manual's commands in a shell, page by page, in one folder that holds the files that they name.
import { cpSync, existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { builtInNames } from '../../src/scenario/built-in.ts'
import { BIN, startProgram } from '../support/command.ts'
import { blocksOf, commandsOf, pages } from '../support/manual.ts'
import { scratch } from '../support/scratch.ts'

/** These need a cluster, an engine or a browser, or never end. The file beside each sets that up and runs it. */
const runElsewhere = [
  [/^docs\/clusters/, 'test/quiet/attach.test.ts'],
  [/^docs\/runtimes/, 'test/docker/compose.test.ts'],
  [/^docs\/api|: npm start/, 'test/long/package.test.ts'],
  [/: docker /, 'test/docker/flow.test.ts'],
  [/kappabench[ -]adapter/, 'test/long/adapter-command.test.ts'],
  [/kappabench serve/, 'test/web/running.test.ts'],
  [/monitor replay/, 'test/web/monitor.test.ts'],
  [/: npm test/, '.ci/run'],
]
/** Even one repeat of these takes minutes, so they are checked and planned, and not run. */
const TOO_LONG = /run (paper-|reflow|replacement)|load\.search|sink=hbase,cassandra/
const SHORTENED = '--set repeats=1 --set warmUps=0 --set jit=quick --set runtime=process'
const OWN_INPUT = /input\.|mine\.yaml|--resume/
/** The rest would each start Cassandra, which takes longer than their trials. */
const OWN_STORE = /sink=|mine\.yaml/

const lines = (count, lineAt) => Array.from({ length: count }, (_, index) => `${lineAt(index)}\n`).join('')
function recording(animal) {
  const rowAt = (tick) => {
    const isGrazing = tick < 20
    return [animal, isGrazing ? 'GRA' : 'OTHERS', tick / 10, (isGrazing ? -0.8 : 0) + (tick % 7) / 100, tick % 3]
  }
  return `animal,label,Timestamp,GravAcc_X,RotRate_X\n${lines(40, rowAt)}`
}

let folder
let removeFolder
beforeAll(() => {
  const files = {
    'my-cow.csv': recording('daisy'),
    'day.csv.gz': gzipSync(recording('daisy')),
    'herd/a.csv': recording('a'),
    'herd/b.csv': recording('b'),
    'new-herd/c.csv': recording('c'),
    'data.csv': `sensor,value\n${lines(2000, (index) => `s${index % 5},${index}`)}`,
    'mine.awk': 'BEGIN { FS = OFS = "," } { sum[$1] += $2; print $1, sum[$1] / ++count[$1] }\n',
    'sorted.csv': lines(2000, (index) => [index, 1377986401 + (index >> 4), index % 90, 1, index % 4, 0, index % 2]),
  }
  folder = scratch(files, (remove) => {
    removeFolder = remove
  })
  cpSync('flows', join(folder, 'flows'), { recursive: true })
  for (const name of ['BASE', 'NEW', 'results/base', 'results/new'])
    cpSync('results/quick', join(folder, name), { recursive: true })
})
afterAll(() => removeFolder())

function shortened(command) {
  if (!command.includes('kappabench run') || command.includes('--dry-run')) return command
  if (TOO_LONG.test(command)) return `${command} --dry-run`
  const herd = OWN_INPUT.test(command) ? '' : ' --set input.herd.seconds=10'
  return `${command} ${SHORTENED}${herd}${OWN_STORE.test(command) ? '' : ' --set sink=kafka'}`
}

const shown = pages
  .flatMap((page) => commandsOf(page).map((command) => [page, command]))
  .filter((pair) => !runElsewhere.some(([pattern]) => pattern.test(pair.join(': '))))
const plans = builtInNames()
  .filter((name) => name !== 'compose-stack')
  .map((name) => ['scenarios', `npx kappabench run ${name} --dry-run`])
const distinct = [...shown, ...plans].filter(
  ([, command], at, all) => all.findIndex(([, other]) => shortened(other) === shortened(command)) === at,
)

test.each(distinct)('%s: %s (runtime: process)', async (page, command) => {
  if (command.includes('run mine.yaml')) writeFileSync(join(folder, 'mine.yaml'), blocksOf(page, 'yaml')[0])
  const line = shortened(command).replace(/^(npx )?kappabench/, () => '"$0" "$1"')
  const { code, stdout, stderr } = await startProgram(['sh', '-c', line, process.execPath, BIN], { cwd: folder }).ended
  expect(code, stdout + stderr).toBe(0)
  if (line.includes(SHORTENED)) expect(stdout).toMatch(/processing time[\s\S]*^Report: /m)
  if (line.includes('--dry-run')) expect(stdout).toMatch(/^Estimated time: /m)
})

test('the commands that this file leaves out are left to files that exist', () => {
  expect(runElsewhere.map(([, file]) => file).filter((file) => !existsSync(file))).toEqual([])
})
