import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { eventually, openInterface, serve } from './open-interface.ts'

const SCENARIO = { 'scenarios/a.yaml': 'repeats: 1\n' }
const VIEW = 'scenarios?path=scenarios/a.yaml'

test('a scenario is made from an example, and a mistake in it is marked at its line', async () => {
  const { page, press, editor, directory } = await openInterface({}, 'scenarios')
  await press('New scenario')
  await page.getByLabel('Name').fill('mine')
  await press('Create')
  await page.getByText('No problems.').waitFor()
  const text = await editor.inputValue()
  expect(text).toBe(readFileSync(join(directory, 'scenarios/mine.yaml'), 'utf8'))
  await editor.fill(text.replace('repeats:', 'repeets:'))
  const line = text.split('\n').findIndex((each) => each.startsWith('repeats:')) + 1
  expect(await page.locator(`[data-line="${line}"]`).innerText()).toContain('Did you mean "repeats"?')
  expect(await page.getByRole('button', { name: 'Save and run' }).isDisabled()).toBe(true)
})

test('a draft outlives a reload, and a restart of the server with a new token', async () => {
  const { page, editor, server, directory } = await openInterface(SCENARIO, VIEW)
  await editor.fill('repeats: 2\n')
  await page.reload()
  expect(await editor.inputValue()).toBe('repeats: 2\n')
  await server.interrupt()
  await page.getByText('The server is out of reach').waitFor()
  const { address } = await serve(directory, server.address.port)
  await page.getByLabel('Token').fill(address.href)
  await page.keyboard.press('Enter')
  expect(await editor.inputValue()).toBe('repeats: 2\n')
  expect(readFileSync(join(directory, 'scenarios/a.yaml'), 'utf8')).toBe('repeats: 1\n')
})

test('an edit on disk is followed when there is no draft, and overwritten only on demand when there is', async () => {
  const { page, press, editor, directory } = await openInterface(SCENARIO, VIEW)
  const file = join(directory, 'scenarios/a.yaml')
  await editor.waitFor()
  writeFileSync(file, 'repeats: 2\n')
  await eventually(() => editor.inputValue()).toBe('repeats: 2\n')
  await editor.fill('repeats: 3\n')
  writeFileSync(file, 'repeats: 4\n')
  await page.reload()
  await press('Save')
  expect(await page.getByRole('dialog').locator('mark').allTextContents()).toEqual(['repeats: 4\n', 'repeats: 3\n'])
  expect(readFileSync(file, 'utf8')).toBe('repeats: 4\n')
  await press('Overwrite with my draft')
  await eventually(() => readFileSync(file, 'utf8')).toBe('repeats: 3\n')
})

test("a stored report runs no script, and a run's name stays text", async () => {
  const run = JSON.parse(readFileSync('results/quick/run.json', 'utf8'))
  run.scenario.name = '<img src=x>'
  const { page } = await openInterface(
    {
      'old/run.json': JSON.stringify(run),
      'old/report.html': '<h1>Harmless</h1><script>document.querySelector("h1").textContent = "It ran"</script>',
    },
    'reports',
  )
  await page.getByRole('link', { name: '<img src=x>' }).click()
  const heading = page.frameLocator('iframe').getByRole('heading')
  expect(await heading.innerText()).toBe('Harmless')
  expect(await heading.evaluate(() => origin)).toBe('null')
})
