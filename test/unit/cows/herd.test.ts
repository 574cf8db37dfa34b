import { gzipSync } from 'node:zlib'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { z } from 'zod'
import { featuresOf } from '../../../src/workloads/cows/features.ts'
import { FieldWriter } from '../../../src/workloads/cows/field-writer.ts'
import { cowInputSchema } from '../../../src/workloads/cows/input.ts'
import { sensorColumns } from '../../../src/workloads/cows/sample-format.ts'
import { workloadShape } from '../../../src/workloads/workload-keys.ts'
import { classifiedText, csvOf, lapOf, opened, samplesOf, times } from './fixtures.ts'

const herdLap = async (herd, layout) => lapOf(await opened({ herd }), layout)

test('the sd is the sample sd, and is 0 for one sample', () => {
  const features = featuresOf(Float64Array.of(1, 10, 2, 10, 6, 10), 3, ['gx', 'rx'])
  expect(features).toMatchObject({ mean_gx: 3, sd_gx: Math.sqrt(7), mean_rx: 10, sd_rx: 0, mean_gy: Number.NaN })
  expect(featuresOf(Float64Array.of(4), 1, ['gx'])).toMatchObject({ mean_gx: 4, sd_gx: 0 })
})

test('millionths are written as the decimal that reads back to the same double', async () => {
  await fc.assert(
    fc.property(fc.oneof(fc.integer(), fc.integer({ min: -9e14, max: 9e14 })), (millionths) => {
      const out = new FieldWriter(40)
      out.millionths(millionths)
      const text = out.bytes.toString('latin1', 0, out.length)
      expect(text).toMatch(/^-?(0|[1-9]\d*)\.\d{6},$/)
      expect(Number(text.slice(0, -1))).toBe(millionths / 1e6)
    }),
  )
})

test('a seed gives the same herd every time, and another seed another', async () => {
  const workload = await opened({ herd: { cows: 2, seconds: 1 } })
  const other = await opened({ herd: { cows: 2, seconds: 1, seed: 2 } })
  expect(await lapOf(workload)).toEqual(await lapOf(workload))
  expect((await lapOf(other)).records[0].value).not.toBe((await lapOf(workload)).records[0].value)
  expect(other.summary.digest).not.toBe(workload.summary.digest)
})

test('a short herd has every label, 41 columns of about 400 bytes, and does not compress away', async () => {
  const workload = await opened({ herd: { cows: 10, seconds: 5 } })
  const { records, rows } = await lapOf(workload)
  expect(new Set(rows.map(({ values }) => values[7]))).toEqual(new Set(['GRA', 'RUM', 'OTHERS']))
  const { columns } = samplesOf(records[0])[0]
  expect(columns).toHaveLength(41)
  expect(Math.abs(columns.join().length - 400)).toBeLessThan(20)
  const bytes = records.map(({ key, value }) => key + value).join('')
  expect(workload.summary).toMatchObject({ keys: 10, samples: records.length })
  expect(workload.summary.bytes).toBeGreaterThan(bytes.length)
  expect(gzipSync(bytes).length / bytes.length).toBeGreaterThan(0.25)
})

test('gravity, attitude, acceleration and rotation rate agree with each other', async () => {
  const samples = (await herdLap({ cows: 1, seconds: 2 })).records.map((record) =>
    samplesOf(record)[0].columns.map(Number),
  )
  for (const [order, sample] of samples.slice(1).entries()) {
    const of = (name, row = sample) => row[sensorColumns.indexOf(name)]
    expect(Math.hypot(of('GravAcc_X'), of('GravAcc_Y'), of('GravAcc_Z'))).toBeCloseTo(1, 4)
    expect(of('GravAcc_X')).toBeCloseTo(Math.sin(of('Roll')) * Math.cos(of('Pitch')), 4)
    expect(of('Accel_Y')).toBeCloseTo(of('GravAcc_Y') + of('UserAcc_Y'), 4)
    const turned = of('RotRate_Y') * of('GravAcc_Z') - of('RotRate_Z') * of('GravAcc_Y')
    expect(100 * (of('GravAcc_X') - of('GravAcc_X', samples[order]))).toBeCloseTo(-turned, 1)
  }
})

test('classify gives a synthetic cow the reference rows, and finds nothing unlike the herd', async () => {
  const { records, rows } = await herdLap({ cows: 4, seconds: 15 })
  const lines = records.map((record) => [record.key, ...samplesOf(record)[0].columns])
  const result = await classifiedText(csvOf([['animal', ...sensorColumns], ...lines]))
  expect(result.rows.map(Object.values).sort()).toEqual(rows.map(({ values }) => values).sort())
  expect(result.notes).toEqual([])
})

test('stamps, due times and settled positions follow from the records', async () => {
  const small = (max) => fc.integer({ min: 1, max })
  await fc.assert(
    fc.property(small(5), small(3), small(4), small(260), async (cows, seconds, partitions, samplesPerRecord) => {
      const { records, rows } = await herdLap({ cows, seconds }, { partitions, samplesPerRecord })
      const positions = times(partitions, () => 0)
      const windows = new Map()
      for (const [order, record] of records.entries()) {
        const position = ++positions[record.partition]
        const samples = samplesOf(record)
        expect(record).toMatchObject({
          partition: (Number(record.key.slice(4)) - 1) % partitions,
          samples: samples.length,
        })
        expect(record.due).toBeGreaterThan(records[order - 1]?.due ?? 0)
        for (const sample of samples) {
          const id = `${record.partition} ${sample.seq}`
          if (sample.place === 0) windows.set(id, { partition: record.partition, first: position, order })
          const window = Object.assign(windows.get(id), { lastOrder: order, last: position })
          expect([sample.position, sample.back]).toEqual([position, position - window.first])
        }
      }
      expect(records.at(-1).due).toBe(100 * cows * seconds)
      expect(rows).toHaveLength(cows * seconds)
      for (const { partition, seq, settles, due, afterRecords } of rows) {
        const { last, lastOrder } = windows.get(`${partition} ${seq}`)
        windows.delete(`${partition} ${seq}`)
        const needed = [...windows.values()].filter(
          (other) => other.partition === partition && other.order < afterRecords,
        )
        expect(settles).toBe(Math.min(last + 1, ...needed.map(({ first }) => first)))
        expect(afterRecords).toBe(lastOrder + 1)
        expect(due).toBeLessThanOrEqual(records[lastOrder].due)
        expect(seq).toBeLessThanOrEqual(rows.filter((row) => row.partition === partition).length)
      }
    }),
    { numRuns: 20 },
  )
})

test("animals' windows are staggered, and a row is due with its last sample", async () => {
  const { records, rows } = await herdLap({ cows: 4, seconds: 2 })
  // The cows start at ticks 0, 25, 50 and 75, so 100 + 74 + 49 + 24 samples are due by the first one's last.
  expect(rows.slice(0, 4).map(({ due }) => due)).toEqual([247, 348, 449, 550])
  for (const { due, afterRecords } of rows) expect(due).toBe(records[afterRecords - 1].due)
})

test('the counters point at the position, seq and window stamps', async () => {
  const workload = await opened({ herd: { cows: 2, seconds: 3 } })
  const { value } = (await lapOf(workload)).records.at(-1)
  expect(workload.counters.map(({ offset, width, step }) => [value.substr(offset, width), step])).toEqual([
    ['0000000600', 'records'],
    ['000000006', 'rows'],
    ['00000000000002', 3],
  ])
})

test('the input has defaults, a JSON schema and limits', async () => {
  expect((await opened({})).summary.description).toBe('10 synthetic cows for 200 s (seed 1)')
  expect(z.toJSONSchema(cowInputSchema, { io: 'input' }).properties).toHaveProperty('copies')
  const refusal = (input) => workloadShape.input.safeParse(input).error.issues[0].message
  expect(refusal({ herd: {}, recording: 'a.csv' })).toMatch(/not both/)
  expect(refusal({ copies: 2 })).toMatch(/only to a recording/)
  expect(refusal({ herd: { cows: 10_000, seconds: 10_000 } })).toMatch(/20,000,000 at most/)
})
