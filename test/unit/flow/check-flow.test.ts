import { readdirSync } from 'node:fs'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { checkFlow, loadFlow } from '../../../src/flow/check-flow.ts'

const CHAIN = `source: { file: in.txt, topic: lines }
steps:
  first:
    command: [cat]
    inputs: [lines]
    outputs: [middle]
  second:
    command: [head, -n, 10]
    commitPeriod: 2s
    inputs: [middle]
    outputs: [out]
results: [out]
`
const check = (text) => checkFlow(text, 'f.yaml')
const problemsOf = (text) => check(text).problems?.map(({ line, column, message }) => `${line}:${column} ${message}`)

test('a chain gives a graph whose edges lead deeper', () => {
  const { graph, flow } = check(CHAIN)
  expect(graph.nodes.map(({ id, depth }) => [id, depth])).toEqual([
    ['source:1', 0],
    ['first', 1],
    ['second', 2],
    ['result:1', 3],
  ])
  expect(graph.edges).toContainEqual({ from: 'first', to: 'second', topic: 'middle' })
  expect(flow.steps.second).toMatchObject({ progress: 'whole', commitPeriod: 2000 })
})

test('the examples are valid', async () => {
  const files = readdirSync('flows').filter((name) => name.endsWith('.yaml'))
  expect(files).toHaveLength(2)
  for (const name of files) expect((await loadFlow(`flows/${name}`)).description).toBeTruthy()
})

test('arguments and variables reach the program as they were typed', () => {
  const { flow } = check(CHAIN.replace('[cat]', '[true, 1.10, 007, 1e3]\n    env: { DEBUG: False, RATE: 0.50 }'))
  expect(flow.steps.first).toMatchObject({
    command: ['true', '1.10', '007', '1e3'],
    env: { DEBUG: 'False', RATE: '0.50' },
  })
})

test.each([
  ['a BOM and CRLF', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
  ['other spellings of keys', (text) => text.replace('commitPeriod', 'commit_period').replace('file:', 'File:')],
  ['no brackets', (text) => text.replace(/\[(\w+)\]/g, '$1').replace('[head, -n, 10]', 'head -n 10')],
  ['long forms', (text) => text.replace(/puts: \[(\w+)\]/g, 'puts: [{ topic: $1 }]')],
])('a file with %s gives the same flow', (_, change) => {
  expect(check(change(CHAIN))).toEqual(check(CHAIN))
})

test.each([
  ['commitPeriod', 'comitPeriod', '9:5 unknown key "comitPeriod". Did you mean "commitPeriod"?'],
  ['2s', '2', '9:5 steps.second.commitPeriod: "2" needs a unit'],
  ['lines }', 'lines, rate: 10.000 }', '1:39 source.0.rate: "10.000" is ambiguous'],
  ['[cat]', 'sort | uniq', '4:5 steps.first.command: no shell reads this.'],
  ['[cat]', '[awk, { print }]', '4:20 steps.first.command.1: a single value belongs here.'],
  ['    command: [cat]\n', '', '3:3 steps.first.command: is missing.'],
  ['inputs: [middle]', 'inputs: [midle]', '10:14 nothing writes to the topic "midle". Did you mean "middle"?'],
  ['results: [out]', '', '11:15 nothing reads the topic "out".'],
  ['[lines]', '[{ topic: lines, pipe: a }]', '3:3 steps.first: The command never says {{a}}'],
  ['results: [out]', 'results: [{ topic: out, file: ./in.txt }]', "12:25 this would overwrite a source's file."],
  ['results: [out]', 'results: [out, middle]', '12:16 another result goes to stdout.'],
  ['results: [out]', 'results: [out, { table: t, file: t }]', '12:18 no step writes to the table "t".'],
  [
    'outputs: [out]',
    'outputs: [{ topic: out, store: hbase, table: t }]',
    '11:43 the table "t" would go with its store',
  ],
  ['first:', '../first:', '3:3 steps.../first: a name has up to 64'],
  ['outputs: [out]', 'outputs: [out', '12:1 '],
])('changing %j to %j is refused in place', (before, after, problem) => {
  expect(problemsOf(CHAIN.replace(before, after))[0].slice(0, problem.length)).toBe(problem)
})

test('a cycle is refused with its steps', () => {
  const text = CHAIN.replace('outputs: [out]', 'outputs: [lines]').replace('results: [out]', '')
  expect(problemsOf(text)).toEqual([
    '5:5 these steps feed each other, so their input could never end: first → second → first.',
  ])
})

test('any damage to a file gives a flow or a problem within the file, and never a crash', async () => {
  const piece = fc.constantFrom('', '[', '{', ': ', '\n', ' ', '- ', 'null', '1', '*a', '&a ', '__proto__', 'true')
  await fc.assert(
    fc.property(fc.nat(CHAIN.length), fc.nat(20), piece, (at, length, inserted) => {
      const { problems = [] } = check(CHAIN.slice(0, at) + inserted + CHAIN.slice(at + length))
      for (const { line } of problems) expect(line).toBeLessThanOrEqual(14)
    }),
    { numRuns: 500 },
  )
})
