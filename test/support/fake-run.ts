import { createHash } from 'node:crypto'
import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { analyseRun } from '../../src/analysis/analyse-run.ts'
import { DurationHistogram } from '../../src/model/histogram.ts'
import { seededRandom, shuffled } from '../../src/model/random.ts'
import { RUN_FORMAT_VERSION } from '../../src/model/run.ts'
import { bracketOf } from '../../src/model/search.ts'
import { declarations, defaultSettings, withoutInapplicable } from '../../src/model/settings.ts'
import { isTimed, notMeasured } from '../../src/model/trial.ts'

/** Noise around 1 with a long right tail, as times have. Its mean is exp(sigma² / 2). */
export function skewedNoise(random, sigma) {
  return Math.exp(sigma * Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random()))
}

/**
 * A stored run that no server made. `measure(settings, { repeat, position, store, random })` gives a time, or in a
 * paced load the rows' latencies, or in a search the highest rate. `amend(trial, detail)` may then spoil the trial.
 */
export function fakeRun({
  sweep = {},
  fixed = {},
  repeats = 5,
  seed = 1,
  measure = () => 1000,
  amend = () => {},
  plan = () => ({}),
  report = {},
  scenario = scenarioOf({ sweep, fixed, repeats, seed, report }),
} = {}) {
  const random = seededRandom('fake run', seed)
  const { points } = scenario
  const plans = Object.fromEntries(
    points.map(({ id, settings }) => [
      id,
      { skipped: null, samples: 20_000, bursts: 1, commitFloorMs: null, ceilingRate: null, ...plan(settings) },
    ]),
  )
  const runnable = points.filter(({ id }) => !plans[id].skipped)
  const trials = []
  const details = new Map()
  for (let repeat = 1; repeat <= scenario.repeats; repeat++) {
    for (const point of shuffled(runnable, random)) {
      const measureAt = (store) => measure(point.settings, { repeat, position: trials.length, store, random })
      const made =
        point.settings.load === 'search' ? probesOf(point, repeat, measureAt()) : [trialOf(point, repeat, measureAt)]
      for (const { trial, detail } of made) {
        amend(trial, detail)
        if (!isTimed(trial.status)) Object.assign(trial, { processingMs: null, latencyMs: null })
        trials.push(trial)
        details.set(trial.id, detail)
      }
    }
  }
  const run = {
    formatVersion: RUN_FORMAT_VERSION,
    id: 'f00d',
    startedAt: '2024-05-06T07:08:09.000Z',
    document: {},
    scenario,
    runtime: 'process',
    versions: { kappabench: '0.1.0', kafka: '4.1.2' },
    machine: { id: 'abc', cpu: 'Test CPU', cores: 4, memoryBytes: 2 ** 33, os: 'Linux' },
    input: { description: '1 test cow', digest: 'd', keys: 1, samples: 20_000, bytes: 8e6, notes: ['Made up.'] },
    plans,
    effective: Object.fromEntries(
      runnable.map(({ id, settings }) => [
        id,
        { source: { acks: settings.acks }, processor: { 'commit.ms': String(settings.commitPeriodMs) } },
      ]),
    ),
    servers: { broker: { flags: ['-Xmx1g'], settings: { 'num.io.threads': '2' }, durability: 'A crash of Kafka' } },
  }
  return { run, trials, details }
}

export function analyseFake({ run, trials, details }) {
  return analyseRun({ run, trials }, async ({ id }) => details.get(id))
}

export async function storeFake(directory, { run, trials, details }) {
  await mkdir(join(directory, 'trials'), { recursive: true })
  await writeFile(join(directory, 'run.json'), JSON.stringify(run))
  await writeFile(join(directory, 'trials.jsonl'), trials.map((trial) => `${JSON.stringify(trial)}\n`).join(''))
  for (const [id, detail] of details) await writeFile(join(directory, 'trials', `${id}.json`), JSON.stringify(detail))
  return directory
}

function scenarioOf({ sweep, fixed, repeats, seed, report }) {
  const sweeps = [sweep].flat().map((axes) => Object.entries(axes).map(([name, values]) => axisOf(name, values)))
  const base = { ...defaultSettings, durationMs: null, ...fixed }
  return {
    ...{ name: 'fake', description: 'A run for tests.', input: {}, repeats, seed, warmUps: 1 },
    ...{ attach: {}, runtime: 'auto', jit: 'full', fixed: base, sweeps, points: pointsOf(sweeps, base) },
    report: { charts: [], claims: [], paper: null, ...report },
  }
}

function axisOf(name, values) {
  const { key = name, title = name, form = {} } = declarations[name] ?? {}
  const labelOf = (value) => (form.quantity ? form.quantity.format(value) : String(value))
  return { name, key, title, values: values.map((value) => ({ value, label: labelOf(value) })) }
}

function pointsOf(sweeps, base) {
  const points = new Map()
  for (const [index, axes] of sweeps.entries()) {
    const crossed = axes.reduce(
      (all, { key, values }) => all.flatMap((settings) => values.map(({ value }) => ({ ...settings, [key]: value }))),
      [base],
    )
    for (const one of crossed) {
      const load = one.searchP99Ms ? 'search' : one.rate ? 'paced' : one.load
      const settings = withoutInapplicable({ ...one, load, durationMs: 10_000 })
      const id = createHash('sha256').update(JSON.stringify(settings)).digest('hex').slice(0, 8)
      points.set(id, { id, settings, sweeps: [...new Set([...(points.get(id)?.sweeps ?? []), index])] })
    }
  }
  return [...points.values()]
}

function probesOf({ id, settings }, repeat, capacity) {
  return [0.25, 0.5, 2, 1.04, 1].map((share, index) => {
    const rate = Math.round(share * capacity)
    const made = trialOf(
      { id, settings: { ...settings, load: 'paced', rate } },
      repeat,
      () => 20 * 30 ** (share > 1 ? share : 0) * (1 + share),
    )
    const bracket = share === 1 ? bracketOf(rate, 1.04 * rate, 'backlog') : null
    const probe = { step: index + 1, verdict: share > 1 ? 'backlog' : 'sustained', growth: 0, bracket }
    Object.assign(made.trial, { id: `${made.trial.id}-${index + 1}`, probe })
    return made
  })
}

function trialOf({ id, settings }, repeat, measure) {
  const rows = () => ({ expected: 200, lost: 0, duplicated: 0, wrong: 0, dead: 0 })
  const detail = { latencyHistograms: {}, badRows: {}, series: null, events: [] }
  const stores = {}
  for (const store of settings.sink.split('+')) {
    const measured = measure(store)
    stores[store] = { processingMs: measured, latencyMs: null, rows: rows() }
    if (settings.load !== 'paced') continue
    const histogram = DurationHistogram.empty()
    for (const ms of [measured].flat()) histogram.record(ms)
    detail.latencyHistograms[store] = histogram.encode()
    Object.assign(stores[store], { processingMs: null, latencyMs: histogram.summary() })
  }
  const timeOf = ({ processingMs, latencyMs }) => processingMs ?? latencyMs.p99
  const [{ processingMs, latencyMs }] = Object.values(stores).sort((a, b) => timeOf(b) - timeOf(a))
  const trial = {
    ...notMeasured,
    ...{ id: `${id}-${repeat}`, point: id, settings, repeat, status: 'ok', reason: null, exitCode: null },
    ...{ samples: 20_000, records: 20_000, processingMs, latencyMs, rows: rows(), stores, warnings: [] },
    ...{ rate: null, latenessMs: null, resolutionMs: 5, commitPhase: 0.5, overheadMs: null },
    backlogGrowth: settings.rate ? 0 : null,
    cpuSeconds: { source: 0.1, broker: 0.9, processor: 2.2, sink: null, observer: 0.3 },
    peakMemoryBytes: { source: 8e7, broker: 6e8, processor: 2e8, sink: null, observer: 7e7, harness: 9e7 },
  }
  return { trial, detail }
}
