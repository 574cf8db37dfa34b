import { cpSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import Papa from 'papaparse'
import { expect, test } from 'vitest'
import { writeReport } from '../../../src/report/write-report.ts'
import { scratch } from '../../support/scratch.ts'

const published = readdirSync('results').filter((name) => name !== 'local')

test.each(published)('the published run %s still opens, and gives the figures that it gave', async (name) => {
  const copy = scratch()
  for (const part of ['run.json', 'trials.jsonl', 'trials'])
    cpSync(join('results', name, part), join(copy, part), { recursive: true })
  await writeReport(copy)
  // Columns may be added, and none may change.
  const rowsIn = (folder) => Papa.parse(readFileSync(join(folder, 'summary.csv'), 'utf8'), { header: true }).data
  expect(rowsIn(copy)).toMatchObject(rowsIn(join('results', name)).map((row) => (row.point ? row : {})))
})
