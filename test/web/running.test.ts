import { mkdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { descendantsOf, isRunning } from '../support/descendants.ts'
import { listeners } from '../support/listeners.ts'
import { eventually, figure, inkOf, openInterface } from './open-interface.ts'

const words = (count) => Array.from({ length: count }, (_, index) => `word ${index}\n`).join('')
const flow = (second) => `runtime: process
partitions: 1
source: { file: words.txt, topic: lines, rate: 100 }
steps:
  first: { command: [cat], progress: line, inputs: [lines], outputs: [same] }
  second: { ${second}, progress: line, inputs: [same], outputs: [changed] }
results: [changed]
`
const SCENARIO = `runtime: process
jit: quick
warmUps: 0
repeats: 3
sink: kafka
input: { herd: { cows: 1, seconds: 30 } }
maxUncommitted: 1000
sweep: { commitPeriod: [500ms, 800ms] }
`

describe('in Chromium, on a real broker (runtime: process)', () => {
  test('a two-step flow is edited and run, and its figures outlive a reload and a dropped socket', async () => {
    const sockets = []
    const received = []
    const { page, press, editor, server } = await openInterface(
      { 'flows/a.yaml': flow('command: [cat]'), 'flows/words.txt': words(100_000) },
      'flows?path=flows/a.yaml',
      (page) =>
        page.routeWebSocket(/live/, (socket) => {
          const messages = []
          sockets.push(socket)
          received.push(messages)
          socket.connectToServer().onMessage((message) => {
            messages.push(JSON.parse(message))
            socket.send(message)
          })
        }),
    )
    const samplesOf = (messages) => messages.flatMap(({ changes }) => changes.flatMap(({ samples }) => samples))
    const recordsOut = async () => Number((await figure(page, 'Records out')).replaceAll(',', ''))
    await editor.fill(flow('command: [sed, "s/word/<b>edited/"]'))
    await press('Save and run')
    await page.getByRole('button', { name: /^second.*running/ }).click()
    await eventually(recordsOut).toBeGreaterThan(300)
    await eventually(async () => Number(await figure(page, 'Out a second'))).toSatisfy(
      (rate) => Math.abs(rate - 100) < 20,
    )
    await eventually(() => figure(page, 'Latency, p99')).toMatch(/\d m?s$/)
    await eventually(() => page.getByRole('log', { name: 'Output' }).innerText()).toMatch(/^<b>edited \d+$/m)

    const before = samplesOf(received.at(-1))
    await page.reload()
    await page.getByRole('heading', { name: 'Step second' }).waitFor()
    expect(samplesOf(received.at(-1).slice(0, 1)).slice(0, before.length)).toEqual(before)
    await eventually(() => inkOf(page, 'Rate over time')).toBeGreaterThan(200)
    await sockets.at(-1).close()
    await page.getByText('The server is out of reach').waitFor()
    const atDrop = await recordsOut()
    await eventually(recordsOut).toBeGreaterThan(atDrop)

    const started = descendantsOf(server.pid)
    expect(started.length).toBeGreaterThan(4)
    expect(listeners().filter(({ pid }) => pid === server.pid)).toMatchObject([{ host: '127.0.0.1' }])
    expect(await server.interrupt()).toMatchObject({ code: 0, stderr: 'Stopping.\n' })
    await eventually(() => started.filter(isRunning)).toEqual([])
  })

  test("a failed program's state and stderr are shown", async () => {
    const failing = flow(`command: [sh, -c, 'read line; echo "cannot parse <$line>" >&2; exit 3'], restarts: 0`)
    const { page, press } = await openInterface(
      { 'flows/a.yaml': failing, 'flows/words.txt': words(10) },
      'flows?path=flows/a.yaml',
    )
    await press('Run')
    await page.getByRole('button', { name: /^second.*failed/ }).waitFor()
    expect(await page.getByRole('log', { name: 'stderr of second' }).innerText()).toContain('cannot parse <word 0>')
    await page.getByRole('button', { name: 'Run', exact: true }).waitFor()
    expect(await page.getByRole('alert').first().innerText()).toContain('code 3')
  })

  test('a scenario runs alone, is stopped and resumed, and leads to its report', async () => {
    const { page, press, server, directory } = await openInterface(
      { 'scenarios/a.yaml': SCENARIO, 'scenarios/b.yaml': SCENARIO },
      'scenarios?path=scenarios/a.yaml',
    )
    const elsewhere = join(server.cache, 'work', `${process.pid}-run`)
    mkdirSync(elsewhere, { recursive: true })
    await press('Run')
    await page.getByText('Another kappabench is running').waitFor()
    await press('Run anyway')
    await page.getByRole('heading', { name: 'Progress' }).waitFor()
    rmSync(elsewhere, { recursive: true })
    await page.goto(`${server.address.origin}/#/scenarios?path=scenarios/b.yaml`)
    await page.getByRole('heading', { name: 'b', exact: true }).waitFor()
    await press('Run')
    await page.getByText('scenarios/a.yaml is running. A sweep runs alone').waitFor()
    await page.goBack()

    await page.getByRole('cell', { name: 'ok', exact: true }).first().waitFor()
    await press('Stop')
    await press('Resume with the missing trials')
    await page.getByRole('heading', { name: 'Result', exact: true }).waitFor()
    expect(await figure(page, 'Trials')).toBe('6 of 6')
    expect(await inkOf(page, 'Processing time, by point')).toBeGreaterThan(100)
    const shown = await page.getByRole('row').nth(1).getByRole('cell').nth(2).innerText()

    await page.getByRole('link', { name: 'Open the report' }).click()
    await page.frameLocator('iframe').getByRole('heading', { name: 'Results', exact: true }).waitFor()
    const run = new URLSearchParams(page.url().split('?')[1]).get('path')
    const trials = readFileSync(join(directory, run, 'trials.jsonl'), 'utf8')
      .trim()
      .split('\n')
    expect(trials).toHaveLength(6)
    const shownMs = Number.parseFloat(shown) * (shown.endsWith('ms') ? 1 : 1000)
    expect(shownMs / JSON.parse(trials[5]).processingMs).toBeCloseTo(1, 1)
  })
})
