import { writeFileSync } from 'node:fs'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { fitBands } from '../../../src/workloads/cows/fitting/bands.ts'
import { calibrateModel } from '../../../src/workloads/cows/fitting/calibration.ts'
import { evaluateModel } from '../../../src/workloads/cows/fitting/evaluation.ts'
import { Examples } from '../../../src/workloads/cows/fitting/examples.ts'
import { Tally } from '../../../src/workloads/cows/fitting/score.ts'
import { fitTree } from '../../../src/workloads/cows/fitting/tree.ts'
import { labelOf } from '../../../src/workloads/cows/model.ts'
import { loadModel } from '../../../src/workloads/cows/model-file.ts'
import { csvOf, folderWith, times } from './fixtures.ts'

const tree = { method: 'tree', features: 'paper' }

/** Each window is [animal, label, gx, gy], and has two samples. */
function recordingOf(windows) {
  const signals = ['GravAcc', 'RotRate'].flatMap((name) => ['X', 'Y', 'Z'].map((axis) => `${name}_${axis}`))
  const rows = windows.flatMap(([animal, label, gx, gy = 0], second) =>
    [0, 0.5].map((part) => [animal, label, second + part, gx, gy, 0, 0, 0, 0]),
  )
  return folderWith({ 'herd.csv': csvOf([['animal', 'label', 'Timestamp', ...signals], ...rows]) })
}

function examplesOf(points) {
  const examples = new Examples(['mean_gx', 'sd_gx'])
  for (const [truth, mean_gx, sd_gx] of points) examples.add({ key: 'cow', truth, features: { mean_gx, sd_gx } })
  return examples
}

test("a tree's first cut is as pure as the best that trying every cut finds", async () => {
  const point = fc.tuple(fc.constantFrom('a', 'b', 'c'), fc.nat(6), fc.nat(6))
  const impurity = (side) =>
    side.length - side.reduce((sum, [label]) => sum + side.filter(([other]) => other === label).length / side.length, 0)
  await fc.assert(
    fc.property(fc.array(point, { minLength: 2, maxLength: 30 }), (points) => {
      const examples = examplesOf(points)
      const [root] = fitTree(examples, examples.sorted(), 8)
      fc.pre('feature' in root)
      const cost = (column, cut) =>
        impurity(points.filter((p) => p[column] <= cut)) + impurity(points.filter((p) => p[column] > cut))
      const least = Math.min(...[1, 2].flatMap((column) => times(7, (cut) => cost(column, cut))))
      expect(cost(root.feature === 'mean_gx' ? 1 : 2, root.threshold)).toBeCloseTo(least, 9)
    }),
  )
})

test('bands hold the central 95% of a class, the narrower wins, and the rest is OTHERS', () => {
  const examples = examplesOf([...times(200, (step) => ['wide', step, step]), ['narrow', 50, 50], ['OTHERS', 100, 100]])
  const model = { nodes: fitBands(examples, examples.sorted()) }
  const labels = [4.99, 5, 50, 194, 194.01].map((value) => labelOf(model, { mean_gx: value, sd_gx: 50 }))
  expect(labels).toEqual(['OTHERS', 'wide', 'narrow', 'wide', 'OTHERS'])
})

test('a score has accuracy, recalls, their mean, the confusion matrix and the baseline', () => {
  const tally = new Tally()
  for (const [animal, truth, answer] of ['1aa', '1aa', '1ab', '2aa', '2bc']) tally.add(animal, truth, answer)
  expect(tally.score()).toEqual({
    windows: 5,
    accuracy: 0.6,
    balancedAccuracy: 0.375,
    recall: { a: 0.75, b: 0 },
    confusion: { a: { a: 3, b: 1, c: 0 }, b: { a: 0, b: 0, c: 1 } },
    baseline: { label: 'a', accuracy: 0.8 },
    animals: { 1: { windows: 3, accuracy: 2 / 3 }, 2: { windows: 2, accuracy: 0.5 } },
  })
})

test('a held-out animal gives its model nothing: collars worn opposite ways score 0', async () => {
  const path = recordingOf([
    ['a', 'GRA', -1],
    ['a', 'RUM', 1],
    ['b', 'GRA', 0.9],
    ['b', 'RUM', -0.9],
  ])
  const { heldOut, notes } = await calibrateModel([path()], tree)
  expect(heldOut.accuracy).toBe(0)
  expect(notes.join()).toContain('no better than always answering')
})

test.each(['tree', 'bands'])(
  'a model of %s is saved, read back and scored, with a word on seen animals',
  async (method) => {
    const path = recordingOf(
      ['a', 'b'].flatMap((animal) => [
        [animal, 'GRA', -1],
        [animal, 'gra', -0.9],
        [animal, 'RUM', 0],
        [animal, '', 5],
      ]),
    )
    const { document, heldOut, notes } = await calibrateModel([path()], { ...tree, method })
    expect(heldOut).toMatchObject({ windows: 6, accuracy: 1, recall: { GRA: 1, RUM: 1 } })
    expect(notes).toEqual(['Left out 2 of the windows, where no label covers over half of the samples.'])
    writeFileSync(path('model.json'), JSON.stringify(document))
    const evaluation = await evaluateModel([path()], { model: path('model.json') })
    expect(evaluation.score).toEqual(heldOut)
    expect(evaluation.notes.join()).toContain('fitted on 2 of these 2 animals')
  },
)

test("all axes find what the paper's features miss", async () => {
  const path = recordingOf(
    ['a', 'b'].flatMap((animal) => [
      [animal, 'GRA', 0, -1],
      [animal, 'RUM', 0, 1],
    ]),
  )
  expect((await calibrateModel([path()], tree)).heldOut.accuracy).toBe(0.5)
  expect((await calibrateModel([path()], { ...tree, features: 'all' })).heldOut.accuracy).toBe(1)
})

test('one animal gives a model and no score', async () => {
  const { document, heldOut } = await calibrateModel(
    [
      recordingOf([
        ['a', 'GRA', -1],
        ['a', 'RUM', 0],
      ])(),
    ],
    tree,
  )
  expect(document.nodes).toEqual([
    { feature: 'mean_gx', threshold: -0.5, atMost: 1, above: 2 },
    { label: 'GRA' },
    { label: 'RUM' },
  ])
  expect(heldOut).toBeNull()
})

test('recordings that cannot fit or score a model are refused', async () => {
  await expect(calibrateModel([recordingOf([['a', 'GRA', 0]])()], tree)).rejects.toThrow('needs two labels')
  const unlabelled = folderWith({ 'a.csv': 'Timestamp,GravAcc_X,RotRate_X\n0,0,0\n' })
  await expect(calibrateModel([unlabelled()], tree)).rejects.toThrow('a.csv:1 has no column "label"')
  const otherWords = recordingOf([
    ['a', 'Grazing', 0],
    ['a', 'Lying', 0],
  ])
  await expect(evaluateModel([otherWords()], {})).rejects.toThrow('and never Grazing or Lying')
})

const split = { feature: 'sd_rx', threshold: 1, atMost: 1, above: 1 }

test.each([
  ['a later format', { format: 2, nodes: [{ label: 'a' }] }, 'reads models with "format": 1'],
  [
    'a loop',
    { format: 1, nodes: [{ ...split, above: 0 }, { label: 'a' }] },
    'model.json:8:7 nodes.0.above: node 0 must lead',
  ],
  ['a branch to nowhere', { format: 1, nodes: [split] }, 'must lead to a later node'],
  ['an unknown feature', { format: 1, nodes: [{ ...split, feature: 'gx' }, { label: 'a' }] }, 'nodes.0.feature'],
  ['half a split', { format: 1, nodes: [{ feature: 'sd_rx' }] }, 'either a label alone'],
])('a model with %s is refused', async (_, model, message) => {
  const path = folderWith({ 'model.json': JSON.stringify(model, null, 2) })
  await expect(loadModel(path('model.json'))).rejects.toThrow(message)
})
