import { cp, mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Page } from 'playwright-core'
import { type Coordinator, startCoordinator } from '../dist/coordinator/coordinator.js'
import { launchChromium } from './chromium.ts'
import { median } from './figures.ts'

const ROUNDS = 10
/** Of every shipped flow and scenario, and every published run. */
const COPIES = 10
const FLOW = 'flows?path=flows/temperatures.yaml'
/** Each view's address, and something that it has only once its data is there. */
const documentViews = [
  ['flows', 'main a[href*=temperatures]'],
  [FLOW, '[data-node]'],
  [`${FLOW}&tab=run`, 'canvas'],
  ['scenarios', 'main a[href*=quick]'],
  ['scenarios?path=scenarios/paper-uncommitted.yaml', '[role=status]'],
  ['reports', 'main a[href*=results]'],
  ['reports?path=results/paper-uncommitted', 'iframe'],
] as const

export async function benchViews(): Promise<void> {
  const directory = await mkdtemp(join(tmpdir(), 'kappabench-bench-'))
  await using _removal = { [Symbol.asyncDispose]: () => rm(directory, { recursive: true }) }
  const options = { recursive: true, filter: (path: string) => !/^results.(local|.*\b(trials|charts))$/.test(path) }
  for (const part of ['flows', 'scenarios', 'results']) {
    for (let copy = 0; copy < COPIES; copy++) await cp(part, join(directory, part, copy ? `copy-${copy}` : ''), options)
  }
  await using coordinator = await startCoordinator(directory, 0)
  await timeViews(coordinator, documentViews, async (page) => {
    await page.getByRole('link', { name: 'flows/temperatures.yaml' }).click()
    await page.getByRole('button', { name: 'Run', exact: true }).click()
    await page.getByText('Finished in').waitFor()
  })
}

/** From a change of address until the frame after the view's data is shown. The first round counts too. */
export async function timeViews(
  coordinator: Coordinator,
  views: readonly (readonly [address: string, selector: string])[],
  prepare?: (page: Page) => Promise<void>,
): Promise<void> {
  await using browser = await launchChromium()
  const page = await browser.newPage()
  page.setDefaultTimeout(300_000)
  await page.goto(`${coordinator.origin}/#token=${coordinator.token}`)
  await page.getByRole('heading', { name: 'Flows', exact: true }).waitFor()
  await prepare?.(page)
  const timesMs = views.map((): number[] => [])
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, [address, selector]] of views.entries()) {
      const ms = await page.evaluate<number>(`(async () => {
        const start = performance.now()
        location.hash = '#/${address}'
        await new Promise((resolve) => addEventListener('hashchange', resolve, { once: true }))
        while (!document.querySelector('${selector}')) await new Promise(requestAnimationFrame)
        await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))
        return performance.now() - start
      })()`)
      timesMs[index]?.push(ms)
    }
  }
  for (const [index, times] of timesMs.entries())
    console.log(
      `${views[index]?.[0]}: median ${Math.round(median(times))} ms, worst ${Math.round(Math.max(...times))} ms`,
    )
}
