import { once } from 'node:events'
import { mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest'
import { launchChromium } from '../../bench/chromium.ts'
import { jarsDirectory } from '../../src/runtimes/cache.ts'
import { start } from '../support/command.ts'
import { scratch } from '../support/scratch.ts'

const PATIENCE_MS = 90_000

let browser
beforeAll(async () => {
  browser = await launchChromium()
})
afterAll(() => browser?.close())

/** Runs the real `kappabench serve`, with a cache of its own so that it sees no other run on this machine. */
export async function serve(directory, port = 0) {
  const cache = scratch()
  mkdirSync(jarsDirectory(), { recursive: true })
  symlinkSync(jarsDirectory(), join(cache, 'jars'))
  const { child, ended } = start(directory, ['serve', '--port', String(port)], { KAPPABENCH_CACHE: cache })
  const interrupt = () => {
    child.kill('SIGINT')
    return ended
  }
  onTestFinished(async () => void (await interrupt()))
  const [printed] = await once(child.stdout, 'data')
  const address = new URL(/http\S+/.exec(printed)[0])
  return { pid: child.pid, cache, address, interrupt }
}

/** Serves these files and opens a view. The test fails if the page throws, or asks any other host for anything. */
export async function openInterface(files, view = '', prepare = async (_page) => {}) {
  const directory = scratch(files)
  const server = await serve(directory)
  const context = await browser.newContext({ viewport: { width: 1360, height: 860 } })
  context.setDefaultTimeout(PATIENCE_MS)
  const faults = []
  context.on('weberror', (error) => faults.push(error.error().message))
  context.on(
    'request',
    (request) => new URL(request.url()).origin === server.address.origin || faults.push(request.url()),
  )
  onTestFinished(async () => {
    await context.close()
    expect(faults).toEqual([])
  })
  const page = await context.newPage()
  await prepare(page)
  await page.goto(server.address.href)
  await page.getByRole('heading', { name: 'Flows', exact: true }).waitFor()
  if (view) await page.goto(`${server.address.origin}/#/${view}`)
  const press = (name) => page.getByRole('button', { name, exact: true }).click()
  return { page, directory, server, press, editor: page.locator('textarea') }
}

export const eventually = (read) => expect.poll(read, { timeout: PATIENCE_MS })

export const figure = (page, label) => page.locator('dl', { hasText: label }).locator('dd').innerText()

/** How many pixels of a chart have its first series' blue. Its legend alone has about 50. */
export const inkOf = (page, name) =>
  page.getByRole('img', { name }).evaluate((canvas) => {
    const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height)
    return data.filter((red, at) => at % 4 === 0 && red < 40 && data[at + 2] > 150).length
  })
