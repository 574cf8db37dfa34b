import { expect, test } from 'vitest'
import { adapterCostSection, adapterCostSummary } from '../../../src/report/adapter-cost.ts'
import { analyseFake, fakeRun } from '../../support/fake-run.ts'

const blank = { processingMs: null, latencyMs: null, headStartMs: 0, failure: null }
const analyse = (options, directOf) =>
  analyseFake(
    fakeRun({ ...options, amend: (trial) => Object.assign(trial, { direct: { ...blank, ...directOf(trial) } }) }),
  )

test('pairs cancel drift, so a steady share has no width', async () => {
  const measure = (_, { repeat }) => 1000 * repeat
  const analysis = await analyse({ measure }, ({ processingMs }) => ({ processingMs: 0.8 * processingMs }))
  expect(adapterCostSummary(analysis)).toEqual([expect.stringContaining("keeps 80.0% (80.0%) of the direct run's")])
  expect(adapterCostSection(analysis).source).toContain('<td>Records/s</td><td>8,330</td><td>6,670</td>')
})

test('a paced load gives the added latency', async () => {
  const options = { fixed: { rate: 100 }, repeats: 1, measure: () => 2 }
  const analysis = await analyse(options, () => ({ latencyMs: { p50: 0.5, p99: 1, max: 1 } }))
  expect(adapterCostSummary(analysis)).toEqual([expect.stringContaining('median latency by +1.5 ms (one trial)')])
})

test('a failed direct run is shown, and cows have no section', async () => {
  expect(adapterCostSection(await analyse({}, () => ({ failure: '<code 3>' }))).source).toContain('&#60;code 3')
  expect(adapterCostSection(await analyseFake(fakeRun()))).toBe('')
})
