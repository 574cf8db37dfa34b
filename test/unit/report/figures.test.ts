import { createCanvas, loadImage } from '@napi-rs/canvas'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { chooseFigures } from '../../../src/report/choose-figures.ts'
import { drawFigure, isHeatMap } from '../../../src/report/draw-figure.ts'
import { panelChart } from '../../../src/report/panel-chart.ts'
import { timeScale } from '../../../src/report/scales.ts'
import { analyseFake, fakeRun } from '../../support/fake-run.ts'

const figuresOf = async (options) => chooseFigures(await analyseFake(fakeRun(options)))
const configOf = (figure) => panelChart(figure, figure.panels[0], timeScale(figure, false))
const cellsOf = ({ panels }) => panels.flatMap(({ cells }) => cells.flat()).filter(Boolean)

test('a number gets lines with 95% error bars', async () => {
  const [figure] = await figuresOf({
    sweep: { maxUncommitted: [1e6, 1000] },
    measure: ({ maxUncommitted }, { repeat }) => (maxUncommitted === 1000 ? 900 : 100) + 10 * repeat,
  })
  const { type, data } = configOf(figure)
  const [measured] = data.datasets
  expect(type).toBe('lineWithErrorBars')
  expect(measured.data[0]).toMatchObject({ y: 930, yMin: expect.closeTo(910.4, 1), yMax: expect.closeTo(949.6, 1) })
})

test('the commit floor is marked at its height, and only where the limit binds', async () => {
  const plan = ({ maxUncommitted }) => ({ commitFloorMs: maxUncommitted === 1000 ? 800 : null })
  const [figure] = await figuresOf({ sweep: { maxUncommitted: [1000, 1e6] }, plan })
  const dots = []
  configOf(figure).plugins[0].afterDatasetsDraw({
    ctx: {
      save() {},
      restore() {},
      fillText() {},
      fillRect: (x, y) => dots.push([Math.round(x / 100), Math.round(y)]),
    },
    scales: { y: { getPixelForValue: (value) => value + 1 } },
    getDatasetMeta: () => ({ data: [{ x: 100 }, { x: 200 }] }),
  })
  expect(new Set(dots.map(String))).toEqual(new Set(['1,800']))
})

test('along a rate, the commit ceiling is an upright line', async () => {
  const [figure] = await figuresOf({ sweep: { rate: [1000, 2000, 3000] }, plan: () => ({ ceilingRate: 2500 }) })
  expect(configOf(figure).data.datasets[1].data.map(({ x }) => x)).toEqual([0.75, 0.75])
})

test('categories get grouped bars, and a point with no figure gets no bar', async () => {
  const [figure] = await figuresOf({
    sweep: { sink: ['hbase', 'druid', 'kafka'], acks: ['all', '1'] },
    amend: (trial) => trial.settings.sink === 'druid' && Object.assign(trial, { status: 'failed' }),
  })
  const { type, data } = configOf(figure)
  expect([type, data.labels, figure.series.labels]).toEqual([
    'barWithErrorBars',
    ['hbase', 'druid', 'kafka'],
    ['all', '1'],
  ])
  expect(data.datasets[0].data.map(({ y }) => y)).toEqual([1000, Number.NaN, 1000])
})

test('a third axis gets panels, and too many panels get a heat map', async () => {
  const sweep = { commitPeriod: [100, 200, 300, 400, 500], acks: ['all', '1'], partitions: [1, 2, 3, 4] }
  const [panels] = await figuresOf({ sweep })
  const [heat] = await figuresOf({ sweep: { ...sweep, parallelism: [1, 2, 3, 4] } })
  expect([panels.panels.length, isHeatMap(panels), isHeatMap(heat)]).toEqual([4, false, true])
  expect(drawFigure(heat).svg).toContain('</svg>')
})

test('a point to which the x axis does not apply is drawn hollow at every value', async () => {
  const [figure] = await figuresOf({ sweep: { processor: ['storm', 'samza'], maxUncommitted: [1000, 2000, 4000] } })
  const samza = figure.panels[0].cells[1]
  expect(new Set(samza.map(({ result }) => result)).size).toBe(1)
  expect(configOf(figure).data.datasets[1].backgroundColor).toEqual(['white', 'white', 'white'])
  expect(figure.results).toHaveLength(4)
})

test('however the axes are placed, every point is drawn, and only one that stands in is drawn twice', async () => {
  const sweep = { processor: ['storm', 'samza'], maxUncommitted: [1000, 2000], acks: ['all', '1'], partitions: [1, 2] }
  const analysis = await analyseFake(fakeRun({ sweep }))
  await fc.assert(
    fc.property(fc.shuffledSubarray(Object.keys(sweep), { minLength: 1 }), ([x, ...series]) => {
      analysis.run.scenario.report.charts = [{ name: 'c', title: null, x, series, where: [] }]
      const cells = cellsOf(chooseFigures(analysis)[0])
      const own = cells.filter(({ standsIn }) => !standsIn)
      expect(new Set(cells.map(({ result }) => result)).size).toBe(12)
      expect(new Set(own.map(({ result }) => result)).size).toBe(own.length)
    }),
  )
})

test('a named chart with no points is left out, and an uncovered sweep gets its own', async () => {
  const chart = (name, x, where = []) => ({ name, title: null, x, series: [], where })
  const charts = [
    chart('kept', 'acks'),
    chart('pinned', 'sink'),
    chart('gone', 'acks', [{ key: 'sink', values: ['hbase'] }]),
  ]
  const figures = await figuresOf({ sweep: [{ acks: ['all', '1'] }, { partitions: [2, 4] }], report: { charts } })
  expect(figures.map(({ name, results }) => [name, results.length])).toEqual([
    ['kept', 2],
    ['sweep-2', 2],
  ])
})

test("a picture is white, with ink in its title and the series' colour in each panel", async () => {
  const [figure] = await figuresOf({ sweep: { sink: ['hbase', 'kafka'], load: ['replay', 'backlog'] } })
  const image = await loadImage(drawFigure(figure).png)
  const { width, height } = image
  const context = createCanvas(width, height).getContext('2d')
  context.drawImage(image, 0, 0)
  const coloursIn = (...box) => new Set(new Uint32Array(context.getImageData(...box).data.buffer))
  expect(coloursIn(0, 0, 4, 4)).toEqual(new Set([0xffffffff]))
  expect(coloursIn(0, 0, width, 60).has(0xff1a1a1a)).toBe(true)
  for (const left of [0, width / 2]) expect(coloursIn(left, height / 2, width / 2, 1).has(0xffb27200)).toBe(true)
})
