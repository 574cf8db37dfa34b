import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { History } from '../../../src/coordinator/history.ts'
import { configPathOf } from '../../../src/flow/coordinator-contract.ts'
import { scratch } from '../../support/scratch.ts'
import { testCoordinator } from '../../support/test-coordinator.ts'

async function opened(content) {
  const { ask, root } = await testCoordinator(scratch({ 'a.yaml': content }))
  const read = await ask('GET', '/api/document?path=a.yaml')
  const save = (text) => ask('PUT', '/api/document', { path: 'a.yaml', text, baseVersion: read.body.version })
  return { read, save, root, file: join(root, 'a.yaml') }
}

test('of several saves from one version, one is written and the others are shown it', async () => {
  const { save, file, root } = await opened('repeats: 1\n')
  const answers = await Promise.all([2, 3, 4].map((repeats) => save(`repeats: ${repeats}\n`)))
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 409, 409])
  for (const { body } of answers) expect((body.current ?? body).text).toBe(readFileSync(file, 'utf8'))
  expect(readdirSync(root)).toEqual(['a.yaml'])
})

test('a save neither overwrites an edit made on disk nor brings back a deleted file', async () => {
  const { save, file } = await opened('repeats: 1\n')
  writeFileSync(file, 'repeats: 2\n')
  expect(await save('repeats: 3\n')).toMatchObject({ status: 409, body: { current: { text: 'repeats: 2\n' } } })
  expect(readFileSync(file, 'utf8')).toBe('repeats: 2\n')
  rmSync(file)
  expect(await save('repeats: 3\n')).toMatchObject({ status: 409, body: { current: null } })
  expect(existsSync(file)).toBe(false)
})

test('a file from Windows opens as clean text, and keeps its line ends and its mode', async () => {
  const { read, save, file } = await opened('\ufeffrepeats: 1\r\nsink: kafka\r\n')
  chmodSync(file, 0o600)
  expect(read.body.text).toBe('repeats: 1\nsink: kafka\n')
  await save('repeats: 2\nsink: kafka\n')
  expect(readFileSync(file, 'utf8')).toBe('repeats: 2\r\nsink: kafka\r\n')
  expect(statSync(file).mode & 0o777).toBe(0o600)
})

test('a file that saving would damage is not opened', async () => {
  const { read } = await opened(Buffer.from('name: caf\xe9', 'latin1'))
  expect(read.body.message).toBe('a.yaml is not UTF-8 text. Save it as UTF-8.')
})

test('files are listed by kind, broken ones too, and other YAML is left out', async () => {
  const { ask } = await testCoordinator(
    scratch({
      'flows/empty.yaml': '',
      'mine.YML': 'Source: [\nSteps:',
      'deep/er/sweep.yaml': 'sweep: {',
      'compose.yaml': 'services:',
      'node_modules/x/y.yaml': 'sweep:',
    }),
  )
  expect((await ask('GET', '/api/documents')).body.map(({ path, kind }) => [path, kind])).toEqual([
    ['deep/er/sweep.yaml', 'scenario'],
    ['flows/empty.yaml', 'flow'],
    ['mine.YML', 'flow'],
  ])
})

test("a draft's problem comes with its line", async () => {
  const { ask } = await testCoordinator(scratch())
  const { body } = await ask('POST', '/api/check', { kind: 'scenario', path: 'a.yaml', text: '\ncomitPeriod: 1s' })
  expect(body.problems).toEqual([{ line: 2, column: 1, message: expect.stringContaining('"commitPeriod"') }])
})

test('every example copies to a file with no problems, and a copy overwrites nothing', async () => {
  const { ask, root } = await testCoordinator(scratch({ 'flows/pasture.txt': 'mine' }))
  const examples = (await ask('GET', '/api/examples')).body
  expect(examples.map(({ name }) => name)).toEqual(expect.arrayContaining(['quick', 'word-count']))
  for (const { kind, name } of examples) {
    const copy = () => ask('POST', '/api/documents', { kind, example: name, name: `my ${name}` })
    const { path, text } = (await copy()).body
    expect((await ask('POST', '/api/check', { kind, path, text })).body.problems, name).toEqual([])
    expect((await copy()).body.message).toBe(`${kind}s/my ${name}.yaml already exists.`)
  }
  expect(readFileSync(join(root, 'flows/temperatures.csv'))).toEqual(readFileSync('flows/temperatures.csv'))
  expect(readFileSync(join(root, 'flows/pasture.txt'), 'utf8')).toBe('mine')
})

test('an adapter gets its configuration by its id', async () => {
  const { ask } = await testCoordinator(scratch({ 'adapters/median.yaml': 'command: [cat]\n' }))
  expect(await ask('GET', configPathOf('median'))).toMatchObject({ status: 200, body: 'command: [cat]\n' })
  expect((await ask('GET', configPathOf('mean'))).status).toBe(404)
})

test('a reader that catches up at any moments ends with the same bounded history as a new one', async () => {
  await fc.assert(
    fc.property(fc.integer({ min: 1, max: 8 }), fc.array(fc.nat(12)), (capacity, bursts) => {
      const history = new History(capacity)
      let read = []
      for (const burst of bursts) {
        const before = history.count
        for (let item = before; item < before + burst; item++) history.add(item)
        read = [...read, ...history.since(before)].slice(-capacity)
      }
      expect(read).toEqual([...Array(history.count).keys()].slice(-capacity))
      expect(history.since(0)).toEqual(read)
    }),
  )
})
