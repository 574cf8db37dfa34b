import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { type Coordinator, startCoordinator } from '../dist/coordinator/coordinator.js'
import type { MonitorAnswer } from '../dist/coordinator/monitor-protocol.js'
import { nowMs, sleep } from '../dist/model/time.js'
import { openEventSender } from '../dist/monitor/event-sender.js'
import type { MonitorStatus } from '../dist/monitor/run-monitor.js'
import type { MonitorEvent } from '../dist/workloads/monitoring/event.js'
import { PAGE_ROWS, serveWholePages } from './monitor-baseline.ts'
import { timeViews } from './views.ts'

const GROUPS = Number(process.env.MONITOR_GROUPS ?? 15)
const SAMPLES = Number(process.env.MONITOR_SAMPLES ?? 200)
const PATIENCE_MS = 600_000
const METRICS = ['cpu', 'memory', 'disk', 'network-in', 'network-out']

/** Asks once, and says whether the answer shows the sample. */
type Query = (sample: MonitorEvent) => Promise<boolean>

const mean = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length

/** Table 1 of the Storm monitoring paper: from a sample's collection until a query's answer shows it. */
export async function benchMonitor(): Promise<void> {
  const directory = await mkdtemp(join(tmpdir(), 'kappabench-bench-'))
  await using _removal = { [Symbol.asyncDispose]: () => rm(directory, { recursive: true }) }
  // The benchmark is the agent, so that it knows when each sample was taken.
  await writeFile(join(directory, 'monitor.yaml'), 'host: servers\nmetrics: []\n')
  await using coordinator = await startCoordinator(directory, 0)
  const { place, topic } = await startMonitor(coordinator)
  await using sender = await openEventSender(place.broker, topic, AbortSignal.timeout(PATIENCE_MS))
  await using baseline = await serveWholePages(place)

  let taken = 0
  const firstMs = Date.now() - (1000 * PAGE_ROWS) / METRICS.length
  const nextSample = (): MonitorEvent => {
    const metric = METRICS[taken % METRICS.length] as string
    return { timeMs: firstMs + 200 * taken++, host: 'bench', metric, unit: '%', value: 30 + (taken % 17) }
  }
  async function timeGroup(query: Query, queryCounts: number[] = []): Promise<number> {
    const timesMs: number[] = []
    // The first sample is not timed: its query catches up with the other side's group.
    for (let count = 0; count <= SAMPLES; count++) {
      const startMs = nowMs()
      const sample = nextSample()
      await sender.send([sample])
      let queries = 1
      for (; !(await query(sample)); queries++)
        if (nowMs() - startMs > PATIENCE_MS) throw new Error('A sample never came.')
      timesMs.push(nowMs() - startMs)
      if (count > 0) queryCounts.push(queries)
    }
    return mean(timesMs.slice(1))
  }
  const wholePage: Query = async ({ timeMs }) => (await textOf(baseline.origin)).includes(`<td>${timeMs}<`)
  const sides = [pageQuery(coordinator), wholePage].map((query) => ({
    query,
    groupsMs: [] as number[],
    queryCounts: [] as number[],
  }))

  await sender.send(Array.from({ length: PAGE_ROWS }, nextSample))
  for (const { query } of sides) await timeGroup(query)
  for (let group = 0; group < GROUPS; group++) {
    for (const { query, groupsMs, queryCounts } of group % 2 ? sides.toReversed() : sides)
      groupsMs.push(await timeGroup(query, queryCounts))
  }
  const [ours = [], theirs = []] = sides.map(({ groupsMs }) => groupsMs)
  console.log(`Mean ms of ${GROUPS} groups of ${SAMPLES} samples, on HBase:`)
  for (const [name, times] of Object.entries({ 'Whole pages': theirs, 'Monitor page': ours }))
    console.log(`${name}: ${times.map((ms) => ms.toFixed(1)).join(' ')}; mean ${mean(times).toFixed(2)}`)
  console.log(`${(mean(theirs) / mean(ours)).toFixed(2)}× the baseline's speed. The aim is 4×, and the paper had 2.2×.`)
  const [ourQueries, theirQueries] = sides.map(({ queryCounts }) => mean(queryCounts).toFixed(1))
  console.log(`Queries until a sample showed: ${ourQueries} of the monitor's, and ${theirQueries} whole pages.`)

  await sender.send([{ ...nextSample(), metric: 'log:access', unit: 'failed', value: 1, text: 'GET / 500' }])
  await timeViews(coordinator, [
    ['monitor?host=bench', '[aria-label="CPU over time"]'],
    ['monitor?host=bench&tab=logs', '[aria-label="access log over time"]'],
    ['monitor?host=bench&tab=metrics', '[aria-label="CPU over time"]'],
    ['flows', 'main:not(:has(canvas))'],
  ])
}

async function textOf(url: string, request: RequestInit = {}): Promise<string> {
  const response = await fetch(url, request)
  if (!response.ok) throw new Error(await response.text())
  return response.text()
}

async function call({ origin, token }: Coordinator, path: string, method = 'GET'): Promise<MonitorAnswer> {
  return JSON.parse(await textOf(`${origin}/api/${path}`, { method, headers: { authorization: `Bearer ${token}` } }))
}

async function startMonitor(coordinator: Coordinator): Promise<MonitorStatus> {
  await call(coordinator, 'monitor/start', 'POST')
  for (const endMs = nowMs() + PATIENCE_MS; nowMs() < endMs; await sleep(200)) {
    const { job } = await call(coordinator, 'monitor')
    if (job?.error) throw new Error(job.error)
    if (job?.progress.status) return job.progress.status
  }
  throw new Error('The monitor did not start.')
}

function pageQuery(coordinator: Coordinator): Query {
  let path = 'monitor'
  return async ({ timeMs }) => {
    const { job, changes } = await call(coordinator, path)
    path = `monitor?run=${job?.id}&since=${changes?.nextSeq}`
    return changes?.series.some(({ latest }) => latest.timeMs === timeMs) ?? false
  }
}
