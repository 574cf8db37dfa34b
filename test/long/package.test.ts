import { execFile } from 'node:child_process'
import { readdirSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { packageFile } from '../../src/model/package-file.ts'
import { readRun } from '../../src/results/run-store.ts'
import { scratch } from '../support/scratch.ts'

const SMALL = ['runtime=process', 'jit=quick', 'warmUps=0', 'repeats=1', 'input.herd.seconds=10', 'maxUncommitted=80MB']

// Compiled against the shipped declarations, and then run. It must end by itself.
const PROGRAM = `import { InputError, readRun, renderReport, runScenario, type Trial } from 'kappabench'

const events = new Set<string>()
const set = ${JSON.stringify([...SMALL, 'sink=kafka', 'commitPeriod=100ms', 'processor=adapter,samza'])}
const { directory } = await runScenario('quick', { set, out: 'by-api', onEvent: ({ type }) => events.add(type) })
const trials: Trial[] = (await readRun(directory)).trials
const { htmlPath } = await renderReport(directory)
const isRefused = await runScenario('quick', { set: ['comitPeriod=1s'] }).catch((error) => error instanceof InputError)
// @ts-expect-error: the types are real, and not any
trials[0].noSuchKey
console.log(JSON.stringify({ statuses: trials.map(({ status }) => status), htmlPath, isRefused, told: events.has('trial-finished') }))
`

const filesIn = (folder) => readdirSync(folder, { recursive: true }).map(String)
const stampsIn = (folder) => filesIn(folder).map((file) => `${file} ${statSync(join(folder, file)).mtimeMs}`)

test('the packed package, installed in an empty folder, runs a sweep by command and by API (runtime: process)', async () => {
  const folder = scratch({ 'package.json': '{ "private": true }' })
  const run = ([file, ...args], cwd = folder) =>
    promisify(execFile)(file, args, { cwd, timeout: 400_000 }).then(
      ({ stdout }) => stdout,
      ({ message, stdout }) => expect.fail(message + stdout),
    )
  await run(['npm', 'pack', '--ignore-scripts', '--loglevel=error', '--pack-destination', folder], packageFile(''))
  const tarball = readdirSync(folder).find((name) => name.endsWith('.tgz'))
  await run(['npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', '--loglevel=error', `./${tarball}`])

  const installed = join(folder, 'node_modules/kappabench')
  const inFolder = (name) => filesIn(packageFile(name)).map((file) => join(name, file))
  const wanted = [
    ...inFolder('src').filter((file) => /pom\.xml$|\.java$/.test(file)),
    ...['docker', 'scenarios', 'layouts', 'flows', 'programs'].flatMap(inFolder),
    'dist/web/index.html',
  ]
  const shipped = new Set(filesIn(installed))
  expect(wanted.filter((file) => !shipped.has(file))).toEqual([])
  const before = stampsIn(installed)

  await run(['node_modules/.bin/kappabench', 'run', '--out', 'by-command', ...SMALL.flatMap((set) => ['--set', set])])
  const { trials } = await readRun(join(folder, 'by-command'))
  expect(trials).toMatchObject(Array(3).fill({ status: 'ok', rows: { expected: 40, lost: 0, wrong: 0 } }))
  // Without its font, a chart has no text and gives no error.
  expect(filesIn(join(folder, 'node_modules/dejavu-fonts-ttf'))).toContain('ttf/DejaVuSans.ttf')
  expect(filesIn(join(folder, 'by-command/charts'))).toContain('sweep-1.png')

  writeFileSync(join(folder, 'use.mts'), PROGRAM)
  const types = ['--types', 'node', '--typeRoots', packageFile('node_modules/@types')]
  await run([
    packageFile('node_modules/.bin/tsc'),
    '--strict',
    '--skipLibCheck',
    '--module',
    'nodenext',
    '--target',
    'esnext',
    ...types,
    'use.mts',
  ])
  expect(JSON.parse(await run([process.execPath, 'use.mjs']))).toEqual({
    statuses: ['ok', 'ok'],
    htmlPath: 'by-api/report.html',
    isRefused: true,
    told: true,
  })
  expect(stampsIn(installed)).toEqual(before)
})
