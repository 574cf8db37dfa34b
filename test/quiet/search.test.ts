import { join } from 'node:path'
import { expect, test } from 'vitest'
import { bracketsIn } from '../../src/model/search.ts'
import { readRun } from '../../src/results/run-store.ts'
import { kappabench } from '../support/command.ts'
import { scratch } from '../support/scratch.ts'

// Each line takes 0.2 ms of its schedule, and 1 ms in its first 1.5 s. Idle time earns it nothing.
const LIMITED = `
import { createInterface } from 'node:readline'
const queue = []
let freeAt = 0
let firstAt
createInterface(process.stdin)
  .on('line', (line) => {
    const now = performance.now()
    firstAt ??= now
    freeAt = Math.max(freeAt, now)
    freeAt += freeAt - firstAt < 1500 ? 1 : 0.2
    queue.push([freeAt, line])
    if (queue.length === 1) setTimeout(print, 1)
  })
function print() {
  const late = queue.findIndex(([at]) => at > performance.now())
  process.stdout.write(queue.splice(0, late < 0 ? queue.length : late).map(([, line]) => line + '\\n').join(''))
  if (queue.length > 0) setTimeout(print, 1)
}
`

const SCENARIO = `runtime: process
jit: quick
warmUps: 0
repeats: 5
sink: kafka
commitPeriod: 500ms
workload: { command: [${JSON.stringify(process.execPath)}, limited.mjs], progress: line }
input: { lines: lines.txt }
load: { search: { p99: 250ms }, duration: 3s }
`

test('five searches all bracket a limit of 5,000 lines a second, within 10% (runtime: process)', async () => {
  const lines = Array.from({ length: 1000 }, (_, index) => `line ${index}\n`).join('')
  const cwd = scratch({ 'limited.mjs': LIMITED, 'lines.txt': lines, 'search.yaml': SCENARIO })
  const { code, stderr } = await kappabench(cwd, 'run', 'search.yaml', '--out', 'out')
  expect(code, stderr).toBe(0)
  const brackets = bracketsIn((await readRun(join(cwd, 'out'))).trials)
  expect(brackets).toHaveLength(5)
  for (const { low, high } of brackets) {
    expect(low, stderr).toSatisfy((rate) => rate >= 4500 && rate <= 5000)
    expect(high, stderr).toSatisfy((rate) => rate >= 5000 && rate <= 5500)
  }
})
