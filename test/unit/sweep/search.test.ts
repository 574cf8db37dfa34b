import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { seededRandom } from '../../../src/model/random.ts'
import { defaultSettings } from '../../../src/model/settings.ts'
import { judgeProbe } from '../../../src/sweep/judge-probe.ts'
import { missingTrials } from '../../../src/sweep/order.ts'
import { nextStep, probeSettings } from '../../../src/sweep/search.ts'
import { backlogGrowthOf, latencyWindows } from '../../../src/trial/latency-trend.ts'

const point = { ...defaultSettings, load: 'search', searchP99Ms: 250, durationMs: 6000 }

/** A queue in front of a server, in steps of 10 ms. */
function simulate(settings, { capacity, slowMs = 0, floorMs = 10, jitterMs = 0, hiccupMs = 0 }, random) {
  const { rate, leadInMs, durationMs } = settings
  const dueBy = (ms) => (Math.min(ms, leadInMs) / 4 + Math.max(0, Math.min(ms - leadInMs, durationMs))) * (rate / 1000)
  const dueAt = (done) =>
    done <= dueBy(leadInMs) ? (4000 * done) / rate : leadInMs + (1000 * (done - dueBy(leadInMs))) / rate
  const series = { stepMs: 100, sent: [], seen: [], worstLatencyMs: [] }
  const latencies = []
  for (let ms = 10, done = 0; done < dueBy(Number.POSITIVE_INFINITY); ms += 10) {
    const isStopped = ms > leadInMs + 2000 && ms < leadInMs + 2000 + hiccupMs
    done = Math.min(dueBy(ms), done + (isStopped ? 0 : ms < slowMs ? capacity / 1000 : capacity / 100))
    const latency = ms - dueAt(done) + floorMs + jitterMs * random() ** 4
    series.worstLatencyMs[Math.floor(ms / 100)] = Math.max(series.worstLatencyMs[Math.floor(ms / 100)] ?? 0, latency)
    if (dueAt(done) >= leadInMs) latencies.push(latency)
  }
  const p99 = latencies.toSorted((a, b) => a - b)[Math.floor(0.99 * latencies.length)]
  const growth = backlogGrowthOf(latencyWindows(series, settings))
  const trial = { status: 'ok', settings, latencyMs: { p99 }, warnings: [], backlogGrowth: growth }
  return { ...judgeProbe(trial, series, null), bracket: null }
}

function search(pipelineOf, { repeats = 1, settings = point } = {}) {
  const probes = []
  const brackets = []
  const random = seededRandom('search')
  for (let repeat = 1; repeat <= repeats; repeat++) {
    for (let next = nextStep(settings, repeat, probes); ; next = nextStep(settings, repeat, probes)) {
      if (next.bracket) {
        brackets.push(Object.assign(probes.at(-1).probe, next).bracket)
        break
      }
      probes.push({
        repeat,
        settings: next.settings,
        probe: simulate(next.settings, pipelineOf(probes.length), random),
      })
      if (probes.length > 40 * repeats) throw new Error('the search does not end')
    }
  }
  return { brackets, probes }
}

describe('a search', () => {
  test('brackets any capacity within 10%, whatever the slow start and the jitter', async () => {
    const pipelines = fc.record({
      capacity: fc.integer({ min: 500, max: 2_000_000 }),
      slowMs: fc.integer({ min: 0, max: 3000 }),
      jitterMs: fc.integer({ min: 0, max: 40 }),
    })
    await fc.assert(
      fc.property(pipelines, (pipeline) => {
        for (const { low, high } of search(() => pipeline, { repeats: 2 }).brackets) {
          expect(low).toBeLessThanOrEqual(pipeline.capacity)
          expect(high).toBeGreaterThanOrEqual(pipeline.capacity)
          expect(high / low).toBeLessThan(1.1)
        }
      }),
    )
  })

  test('finds a growing backlog even when the latency target is loose', () => {
    const [bracket] = search(() => ({ capacity: 5000 }), { settings: { ...point, searchP99Ms: 600_000 } }).brackets
    expect(bracket).toMatchObject({ limit: 'backlog' })
    expect(bracket.high).toBeLessThan(5500)
  })

  test('is not ended too low by one hiccup', () => {
    const [{ low }] = search((step) => ({ capacity: 50_000, hiccupMs: step === 1 ? 600 : 0 })).brackets
    expect(low).toBeGreaterThan(45_000)
  })

  test('says that no rate will do when the target is below the least latency', () => {
    expect(search(() => ({ capacity: 50_000, floorMs: 400 })).brackets).toMatchObject([{ low: 0, limit: 'latency' }])
  })

  test('takes fewer probes once an earlier search has ended', () => {
    const { probes } = search(() => ({ capacity: 300_000 }), { repeats: 2 })
    const count = (search) => probes.filter(({ repeat }) => repeat === search).length
    expect(count(1)).toBeLessThanOrEqual(10)
    expect(count(2)).toBeLessThan(count(1))
  })

  test('gives no upper end when the source gave out first', () => {
    const probed = (rate, verdict) => ({
      repeat: 1,
      settings: probeSettings(point, rate),
      probe: { verdict, growth: 0.1 },
    })
    expect(nextStep(point, 1, [probed(1000, 'sustained'), probed(1040, 'source')])).toEqual({
      bracket: { low: 980, high: null, limit: 'source' },
    })
  })

  test('sees a backlog grow behind the sawtooth of a commit limit', () => {
    const typical = [150, 120, 100, 290, 90, 95]
    const windows = typical.map((latencyMs, index) => ({ atMs: 500 * index, latencyMs, worstMs: 300 + 40 * index }))
    expect(backlogGrowthOf(windows)).toBe(0.08)
  })

  test('never calls a rate sustained that the commit limit cannot let through', () => {
    const trial = {
      status: 'ok',
      settings: probeSettings(point, 3200),
      latencyMs: { p99: 5 },
      warnings: [],
      backlogGrowth: 0,
    }
    expect(judgeProbe(trial, {}, 3000)).toEqual({ verdict: 'backlog', growth: 0.063 })
    expect(judgeProbe(trial, {}, 3200)).toEqual({ verdict: 'sustained', growth: 0 })
  })

  test('makes each probe span six commit periods', () => {
    expect(probeSettings({ ...point, commitPeriodMs: 5000 }, 100).durationMs).toBe(30_000)
  })

  test('is resumed until a probe holds its answer', () => {
    const missing = (probe) =>
      missingTrials({ seed: 1, repeats: 1 }, [{ id: 'a', settings: point }], [{ point: 'a', repeat: 1, probe }])
    expect(missing({ verdict: 'sustained', bracket: null })).toHaveLength(1)
    expect(missing({ verdict: 'backlog', bracket: { low: 1, high: 2 } })).toHaveLength(0)
    expect(missing({ verdict: 'broken', bracket: null })).toHaveLength(0)
  })
})
