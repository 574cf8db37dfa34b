import { spawnSync } from 'node:child_process'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseRowLine } from '../../../src/model/row-line.ts'
import { MarkedClassifier } from '../../../src/workloads/cows/classifier/marked-classifier.ts'
import { builtInModel } from '../../../src/workloads/cows/model.ts'
import { canarySample } from '../../../src/workloads/cows/sample-format.ts'
import { cowTable } from '../../../src/workloads/cows/table.ts'
import { csvOf, folderWith, lapOf, opened, samplesOf, sensorRows, times } from './fixtures.ts'

const linesOf = (values, stream = 0) => values.map((value, offset) => `${stream}:${offset}\t${value}\n`)

function outputOf(lines, { chunkBytes = 65_536, model = builtInModel } = {}) {
  const classifier = new MarkedClassifier(model)
  const bytes = Buffer.from(lines.join(''))
  const chunks = times(Math.ceil(bytes.length / chunkBytes), (at) =>
    bytes.subarray(at * chunkBytes, (at + 1) * chunkBytes),
  )
  const output = chunks.map((chunk) => classifier.push(chunk)).join('')
  return [...output.matchAll(/^(\d+):(-?\d+)(?:\t(.*))?$/gm)].map(([, stream, mark, row]) => ({
    stream: Number(stream),
    mark: Number(mark),
    row: row && parseRowLine(row, Number(stream), cowTable),
  }))
}

const rowsOf = (output) => output.flatMap(({ row }) => (row && row.seq > 0 ? [row] : []))
const plain = (rows) => rows.map(({ partition, seq, values }) => ({ partition, seq, values }))
const bySeq = (rows) => rows.toSorted((a, b) => a.partition - b.partition || a.seq - b.seq)
const small = (max) => fc.integer({ min: 1, max })

async function herdStream(cows, samplesPerRecord) {
  const { records, rows } = await lapOf(await opened({ herd: { cows, seconds: 3 } }), {
    partitions: 1,
    samplesPerRecord,
  })
  return { values: [canarySample, ...records.map(({ value }) => value)], rows }
}

test('the program turns the canary into one row', async () => {
  const { task, canary } = await opened({})
  const [command, ...args] = task.program.command
  const { stdout, status } = spawnSync(command, args, { input: `3:0\t${canary}\n`, encoding: 'utf8' })
  expect([status, stdout]).toEqual([0, '3:0\t0\tcanary\t0\t1\t0\t0\t0\t0\tOTHERS\n'])
})

test('rows equal the reference and marks equal what it settles, however the bytes are cut', async () => {
  await fc.assert(
    fc.property(small(4), small(260), fc.integer({ min: 50, max: 9000 }), async (cows, perRecord, chunkBytes) => {
      const { values, rows } = await herdStream(cows, perRecord)
      const output = outputOf(linesOf(values), { chunkBytes })
      expect(rowsOf(output)).toEqual(plain(rows))
      const marks = output.filter(({ row }) => row?.seq > 0).map(({ mark }) => mark + 1)
      expect(marks).toEqual(rows.map(({ settles }) => settles))
      expect(output.at(-1).mark).toBe(values.length - 1)
    }),
    { numRuns: 25 },
  )
})

test('a restart from any mark loses no row, alters none, and settles to the end', async () => {
  await fc.assert(
    fc.property(small(4), fc.oneof(small(3), small(260)), async (cows, perRecord) => {
      const { values, rows } = await herdStream(cows, perRecord)
      const lines = linesOf(values)
      const output = outputOf(lines)
      for (const [printed, { mark }] of output.entries()) {
        const after = outputOf(lines.slice(mark + 1))
        const stored = [...rowsOf(output.slice(0, printed + 1)), ...rowsOf(after)]
        expect(new Set(stored.map(JSON.stringify))).toEqual(new Set(plain(rows).map(JSON.stringify)))
        expect(after.at(-1)?.mark ?? mark).toBe(lines.length - 1)
      }
    }),
    { numRuns: 20 },
  )
})

test('repeated and reordered records give each row once, and hold no mark back', async () => {
  const moves = fc.array(fc.tuple(fc.nat(), fc.nat(), fc.boolean()), { maxLength: 40, size: 'max' })
  await fc.assert(
    fc.property(small(3), small(60), moves, async (cows, perRecord, shuffles) => {
      const { values, rows } = await herdStream(cows, perRecord)
      const [canary, ...records] = values
      for (const [from, to, isRepeat] of shuffles) {
        const [record] = isRepeat ? [records[from % records.length]] : records.splice(from % records.length, 1)
        records.splice(to % (records.length + 1), 0, record)
      }
      const output = outputOf(linesOf([canary, ...records]), { chunkBytes: 3000 })
      expect(bySeq(rowsOf(output))).toEqual(bySeq(plain(rows)))
      expect(output.map(({ mark }) => mark)).toEqual(output.map(({ mark }) => mark).sort((a, b) => a - b))
      expect(output.at(-1).mark).toBe(records.length)
    }),
    { numRuns: 25 },
  )
})

test("one stream's open window does not hold back another's marks", async () => {
  const { values } = await herdStream(1, 1)
  const output = outputOf([...linesOf(values.slice(0, 50), 0), ...linesOf(values, 7)])
  expect(output.findLast(({ stream }) => stream === 0).mark).toBe(0)
  expect(output.findLast(({ stream }) => stream === 7).mark).toBe(300)
})

test('any double is read as Number reads it', async () => {
  const double = fc.double({ min: -1e12, max: 1e12, noNaN: true })
  const text = fc.oneof(
    double.map(String),
    fc.tuple(double, fc.nat(12)).map(([value, places]) => value.toFixed(places)),
  )
  await fc.assert(
    fc.property(text, text, (gx, rx) => {
      const fields = canarySample.split(',').with(27, gx).with(33, rx)
      const { values } = outputOf(linesOf([fields.join()]))[0].row
      expect([values[3], values[5]]).toEqual([0 + Number(gx), 0 + Number(rx)])
    }),
    { numRuns: 1000 },
  )
})

test.each([
  ['an empty signal', canarySample.split(',').with(27, '').join(), /signal "" is not a number/],
  ['text in a signal', canarySample.split(',').with(33, '1.2x').join(), /signal "1.2x" is not a number/],
  ['a short sample', `${canarySample.slice(0, 60)};${canarySample}`, /too few columns/],
  ['no stamps', 'hello', /whole number is missing in the line that starts "0:0\thello/],
])('%s stops the classifier with its cause', (_, value, cause) => {
  expect(() => outputOf(linesOf([value]))).toThrow(cause)
})

test('a model on other axes labels the same in the program as in the reference', async () => {
  const nodes = [{ feature: 'sd_rz', threshold: 0.1, atMost: 1, above: 2 }, { label: 'calm' }, { label: 'busy' }]
  const path = folderWith({ 'model.json': JSON.stringify({ format: 1, about: { by: 'a test' }, nodes }) })
  const workload = await opened({ herd: { cows: 4, seconds: 2 }, model: path('model.json') })
  const { records, rows } = await lapOf(workload)
  expect(workload.task.options).toEqual({ model: { format: 1, nodes } })
  const model = JSON.parse(workload.task.program.command.at(-1))
  expect(rowsOf(outputOf(linesOf(records.map(({ value }) => value)), { model }))).toEqual(plain(rows))
  expect(new Set(rows.map(({ values }) => values[7]))).toEqual(new Set(['calm', 'busy']))
})

test('copies of recordings with gaps and odd names pass through records unchanged', async () => {
  const gappy = [...sensorRows(2), ...sensorRows(1, 462520315.39).slice(1)]
  const path = folderWith({ 'Zoé; 1+1%.csv': csvOf(gappy), 'b.csv': csvOf(sensorRows(1)) })
  const workload = await opened({ recording: path(), copies: 3 })
  const { records, rows } = await lapOf(workload, { partitions: 1, samplesPerRecord: 7 })
  expect(rowsOf(outputOf(linesOf(records.map(({ value }) => value))))).toEqual(plain(rows))
  expect(rows.filter(({ values }) => values[0] === 'Zoé; 1+1%#3').map(({ values }) => values[1])).toEqual([0, 1, 10])
  expect(workload.summary).toMatchObject({
    keys: 6,
    samples: 120,
    description: '2 recorded animals from 2 files, in 3 copies',
  })
  expect(JSON.stringify(workload.summary)).not.toContain(path())
  expect(workload.counters[2].step).toBe(11)
  expect(records.flatMap(samplesOf).map(({ columns }) => columns.length)).toEqual(times(120, () => 41))
})
