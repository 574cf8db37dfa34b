import { spawn } from 'node:child_process'
import { appendFileSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { cpus } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { loadSink } from '../../src/sinks/sinks.ts'
import { start } from '../support/command.ts'
import { eventually, inkOf, openInterface } from './open-interface.ts'

const request = (path, status) => `10.0.0.1 - - [02/Mar/2024:13:55:36 +0000] "GET ${path} HTTP/1.1" ${status} 5\n`

/** Keeps every core busy, at the lowest priority. The loops end by themselves if this process is killed. */
function burnCores() {
  const loop = 'while kill -0 $PPID; do :; done'
  const burners = cpus().map(() => spawn('nice', ['-n', '19', 'sh', '-c', loop], { stdio: 'ignore' }))
  const stop = () => {
    for (const burner of burners) burner.kill('SIGKILL')
  }
  onTestFinished(stop)
  return stop
}

async function openMonitor(settings) {
  const opened = await openInterface({ 'monitor.yaml': settings, 'access.log': '' }, 'monitor')
  const { origin, hash } = opened.server.address
  const headers = { authorization: `Bearer ${hash.replace('#token=', '')}` }
  const ask = async () => (await fetch(`${origin}/api/monitor`, { headers })).json()
  await opened.press('Start')
  return { ...opened, ask }
}

test('a bad monitor.yaml is refused on the page, with its line', async () => {
  const { page } = await openMonitor('\nstore: hbsae\n')
  await page.getByText(/^monitor.yaml:2:\d+ .*hbase/).waitFor()
})

test('a CPU spike is on the page within 3 s, and a replay of the archive gives the same rows', async () => {
  const { page, press, ask, directory } = await openMonitor('runtime: process\nlogs: access.log\n')
  await page.getByRole('img', { name: 'CPU over time' }).waitFor()

  const log = join(directory, 'access.log')
  appendFileSync(log, request('/before', 200))
  renameSync(log, `${log}.1`)
  writeFileSync(log, request('/<b>after</b>?password=1', 503))
  await page.getByRole('cell', { name: '1 line: GET /<b>after</b> 503' }).waitFor()
  await eventually(() => inkOf(page, 'CPU over time')).toBeGreaterThan(100)

  // Servers that have just started are anomalies themselves, and so is a machine that other work keeps busy.
  const isCalm = async () => {
    const { points } = (await ask()).changes.series.find(({ metric }) => metric === 'cpu')
    return points.slice(-3).every(({ peak, isAnomaly }) => peak < 80 && !isAnomaly)
  }
  await expect.poll(isCalm, { timeout: 60_000, interval: 500, message: 'the CPU did not calm down' }).toBe(true)
  const spikeMs = Date.now()
  const stopBurning = burnCores()
  const seen = await page.waitForFunction(
    (after) =>
      [...document.querySelectorAll('[data-metric=cpu]')].some((row) => row.dataset.toMs > after) && Date.now(),
    spikeMs,
    { polling: 50 },
  )
  stopBurning()
  expect((await seen.jsonValue()) - spikeMs).toBeLessThan(3000)

  const { place } = (await ask()).job.progress.status
  const live = []
  for await (const rows of (await loadSink('hbase')).read(place, AbortSignal.timeout(60_000))) live.push(...rows)
  expect(live.filter(({ values }) => values[2] === 'log:access')).toHaveLength(2)
  await press('Stop')
  await page.getByText('stopped', { exact: true }).waitFor()

  const replayed = async (...args) => {
    const { ended } = start(directory, ['monitor', 'replay', ...args, '--store', 'kafka', '--out', 'rows.jsonl'])
    expect(await ended).toMatchObject({ code: 0 })
    const lines = readFileSync(join(directory, 'rows.jsonl'), 'utf8').trim().split('\n')
    return lines.map((line) => JSON.parse(line)).sort((a, b) => a.seq - b.seq)
  }
  const rows = await replayed()
  const valuesOf = (row) => place.table.map(({ name }) => row[name])
  expect(live.map(({ seq }) => valuesOf(rows[seq]))).toEqual(live.map(({ values }) => values))

  const { stdout: program } = await start(directory, ['monitor', 'program']).ended
  writeFileSync(join(directory, 'mine.mjs'), program.replace('LIMIT_PERCENT = 90', 'LIMIT_PERCENT = 0'))
  writeFileSync(join(directory, 'mine.yaml'), 'runtime: process\ncommand: [node, mine.mjs]\n')
  const changed = await replayed('mine.yaml')
  expect(changed).toEqual(rows.map((row) => (row.unit === '%' ? { ...row, anomaly: 'limit' } : row)))
})
