import { execFileSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { loadScenario } from '../../../src/scenario/load-scenario.ts'
import { Planner } from '../../../src/sweep/plan.ts'
import { openLinesInput } from '../../../src/workloads/program/lines-input.ts'
import { plugsInput } from '../../../src/workloads/program/plugs.ts'
import { openWorkloadOf } from '../../../src/workloads/workloads.ts'
import { never, rowsOf } from '../../support/program-scenario.ts'
import { scratch } from '../../support/scratch.ts'

async function all(source) {
  const read = { lines: [], keys: [] }
  for await (const { lines, keys } of source.read()) {
    read.lines.push(...lines)
    read.keys.push(...(keys ?? []))
  }
  return read
}

async function read(content, keys) {
  const file = join(scratch(), 'data.txt')
  writeFileSync(file, content)
  return all(await openLinesInput(file, keys))
}

test.each([
  ['commas', 'n,cow\n1,a\n2,b\n', 'cow'],
  ['a BOM, CRLF and empty lines', '\ufeffcow,n\r\n\r\na,1\r\nb,2', 'cow'],
  ['a title and another letter case', 'Barn 4, north\n\nN;Cow\n1,5;a\n2,5;b\n', 'cow'],
  ['lone CRs, padding and a line of blanks', 'n, cow\r1, a \r  \r2, b\r', 'cow'],
  ['quotes', '"n","cow"\n"1,5","a"\n"2;5",b\n', 'cow'],
  ['tabs', '1 1,0\ta\n2 2,0\tb\n', 2],
  ['runs of blanks', '  1   a\n 22   b\n', 2],
  ['JSON', '{"cow":"a"}\n{"n":1,"cow":"b"}\n', 'cow'],
  ['nested JSON', '{"cow":{"id":"a"}}\n{"cow":{"id":"b"}}\n', 'cow.id'],
])('the key is found with %s', async (_, content, key) => {
  expect((await read(content, { key })).keys).toEqual(['a', 'b'])
})

test('bytes pass unchanged, and a key may have several columns', async () => {
  expect(await read(Buffer.from('\xe9,1,x\n', 'latin1'), { key: [3, 1] })).toEqual({
    lines: ['\xe9,1,x'],
    keys: ['x,\xe9'],
  })
})

test.each([
  ['cow,n\na,1\n', 'cwo', /no column named "cwo". Did you mean "cow"/],
  ['a,1\nb,2\nc,3\n\nd\n', 2, /data.txt:5 has no column 2/],
  ['{"a":1}\n{"b":1}\n', 'a', /data.txt:2 has no field "a"/],
  ['{"a":1}\n{"a":\n', 'a', /data.txt:2 is not JSON/],
  [Buffer.from('\ufeffa\n', 'utf16le'), undefined, /UTF-16/],
  [`a\n${'x'.repeat(1_000_001)}\n`, undefined, /data.txt:2 is over 1 MB/],
])('bad input %# is refused with its cause', async (content, key, message) => {
  await expect(read(content, { key })).rejects.toThrow(message)
})

test('the plugs are repeatable, and in the layout of DEBS 2014', async () => {
  const linesWith = async (seed) => (await all(plugsInput({ houses: 2, readings: 4001, seed }))).lines
  const lines = await linesWith(1)
  expect(lines).toHaveLength(4001)
  expect(lines.filter((line) => !/^\d+,13779\d{5},\d+\.\d{3},[01],\d+,\d+,[01]$/.test(line))).toEqual([])
  expect(await linesWith(1)).toEqual(lines)
  expect(await linesWith(2)).not.toEqual(lines)
})

test("paper-adapter's program gives each plug's running median", async () => {
  const plugs = { houses: 2, readings: 6000, seed: 1 }
  const { scenario } = await loadScenario('paper-adapter', [`input.plugs=${JSON.stringify(plugs)}`, 'load=replay'])
  const planning = { workDirectory: scratch(), withRecords: false, signal: never, report() {} }
  const [point] = await new Planner(await openWorkloadOf(scenario, never), planning).planAll(scenario.points)
  const loads = {}
  const expected = (await all(plugsInput(plugs))).lines.map((line) => {
    const [, second, value, property, plug, household, house] = line.split(',').map(Number)
    const key = `${house}-${household}-${plug}`
    loads[key] = [...(loads[key] ?? []), ...(property ? [value] : [])].sort((a, b) => a - b)
    const { length } = loads[key]
    const median = length && (loads[key][Math.floor(length / 2)] + loads[key][Math.ceil(length / 2) - 1]) / 2
    return [second, key, length, Number(median.toFixed(4))]
  })
  expect(expected.filter((row) => row[3] > 0).length).toBeGreaterThan(1000)
  expect((await rowsOf(point)).map(({ values }) => values)).toEqual(expected)
})

test('it also reads the layout with no id, blanks between and no last newline', () => {
  const input = '7 1.000  1 2 3 4\n8 9.9 0 2 3 4\n9 2.000  1 2 3 4'
  expect(execFileSync('perl', ['programs/plug-median.pl'], { input, encoding: 'utf8' })).toBe(
    '7\t4-3-2\t1\t1.0000\n8\t4-3-2\t1\t1.0000\n9\t4-3-2\t2\t1.5000\n',
  )
})

test('given a period, it prints a plug once in each, and still counts every load', () => {
  const input = '8,1,1,2,3,4\n9,5,1,2,3,4\n10,9,0,2,3,4\n10,2,1,2,3,4\n11,7,1,2,3,4\n'
  expect(execFileSync('perl', ['programs/plug-median.pl', '10'], { input, encoding: 'utf8' })).toBe(
    '8\t4-3-2\t1\t1.0000\n10\t4-3-2\t3\t2.0000\n',
  )
})
