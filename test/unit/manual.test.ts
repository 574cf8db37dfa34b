import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { analyseFolder } from '../../src/analysis/analyse-run.ts'
import { judgeClaim } from '../../src/analysis/claims.ts'
import { checkAdapterConfig } from '../../src/flow/adapter-config.ts'
import { checkFlow } from '../../src/flow/check-flow.ts'
import { declarations } from '../../src/model/settings.ts'
import { checkMonitor } from '../../src/monitor/monitor-file.ts'
import { parseScenario } from '../../src/scenario/load-scenario.ts'
import { loadLayout } from '../../src/workloads/cows/recordings/layout-file.ts'
import { blocksOf, pages, textOf } from '../support/manual.ts'
import { scratch } from '../support/scratch.ts'

const anchorsOf = (page) =>
  [...textOf(page).matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  )

test('every link leads to a file, and to a heading in it', () => {
  const links = pages.flatMap((page) =>
    [...textOf(page).matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g)].map(([, path, anchor]) => ({
      page,
      target: path ? join(dirname(page), path) : page,
      anchor,
    })),
  )
  expect(links.length).toBeGreaterThan(100)
  const leads = ({ target, anchor }) => existsSync(target) && (!anchor || anchorsOf(target).includes(anchor))
  expect(links.filter((link) => !leads(link))).toEqual([])
})

test('the README lists every page, and some page names every setting', () => {
  expect(pages.slice(1).filter((page) => !textOf('README.md').includes(`(${page})`))).toEqual([])
  const manual = pages.map(textOf).join()
  expect(Object.keys(declarations).filter((name) => !manual.includes(`\`${name}\``))).toEqual([])
})

describe('the files that it shows are valid', () => {
  // The charts and claims that it shows are of a sweep that it does not.
  const SWEEP = `sweep:
    processor: [storm, samza]
    sink: [hbase, druid]
    commitPeriod: [1s, 2s]
    maxUncommitted: [8kB, 80kB]
    kafkaBuffer: [32kB, 128kB, 1MB]`
  const scenario = (text) => expect(parseScenario(text, 'mine.yaml').scenario.points).not.toHaveLength(0)
  const adapter = (text) => expect(checkAdapterConfig(text, 'mine.yaml').inputs).not.toHaveLength(0)
  const layout = (text) => expect(loadLayout(join(scratch({ 'a.yaml': text }), 'a.yaml'))).resolves.toBeDefined()
  /** By a block's first key. */
  const checks = {
    source: (text) => expect(checkFlow(text, 'mine.yaml')).toMatchObject({ ok: true }),
    kafka: adapter,
    command: (text) => adapter(`${text}kafka: localhost\n`),
    logs: (text) => expect(checkMonitor(text, 'monitor.yaml').logs).not.toHaveLength(0),
    time: layout,
    charts: (text) => scenario(text + SWEEP),
    claims: (text) => scenario(text + SWEEP),
  }
  const blocks = pages.flatMap((page) => blocksOf(page, 'yaml').map((text) => [page, /^\w+/.exec(text)[0], text]))
  test.each(blocks)('%s, from "%s"', (_, key, text) => (checks[key] ?? scenario)(text))
})

test.each(['paper-commit-period', 'paper-ram', 'paper-uncommitted'])(
  'the findings give each claim of %s the verdict of its published run',
  async (name) => {
    const analysis = await analyseFolder(join('results', name))
    const rows = analysis.run.scenario.report.claims.map(
      (claim) => `| ${claim.says} | ${judgeClaim(claim, analysis).outcome} |`,
    )
    expect(rows).not.toHaveLength(0)
    expect(rows.filter((row) => !textOf('docs/findings.md').includes(row))).toEqual([])
  },
)
