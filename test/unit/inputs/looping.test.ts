import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { RecordReader } from '../../../src/inputs/record-reader.ts'
import { referenceRows } from '../../../src/inputs/reference.ts'
import { BatchBuilder, NO_PRODUCER } from '../../../src/kafka/batch-builder.ts'
import { RecordCursor } from '../../../src/kafka/record-cursor.ts'
import { parseRowLine } from '../../../src/model/row-line.ts'
import { openWorkloadOf } from '../../../src/workloads/workloads.ts'
import { catWorkload } from '../../support/cat-workload.ts'
import { drain } from '../../support/kafka-records.ts'
import { scratch } from '../../support/scratch.ts'
import { herd, prepare } from '../../support/test-bench.ts'
import { never } from '../../support/test-servers.ts'

function valueAt({ buffer, start, end }) {
  const builder = new BatchBuilder(Buffer.alloc(100))
  builder.take(buffer, start, end)
  return drain(new RecordCursor(builder.finish('none', NO_PRODUCER, 0, 0), 0))[0].value
}

function recordingWithGap() {
  const rows = [0, 9e7].flatMap((start) => [0, 0.25, 0.5, 0.75].map((time) => `${5e8 + start + time},${time},1\n`))
  const recording = join(scratch({ 'cow.csv': `Timestamp,GravAcc_X,RotRate_X\n${rows.join('')}` }), 'cow.csv')
  return openWorkloadOf({ points: [], input: { recording } }, never)
}

test.each([
  ['cows, one sample a record', () => herd(3, 4), { partitions: 2 }],
  ['cows, with records that span windows', () => herd(5, 3), { partitions: 3, samplesPerRecord: 130 }],
  ['a recording with a gap of three years', recordingWithGap, {}],
  ['cat, with records larger than a read', async () => catWorkload({ lines: 2, lineBytes: 1_200_000 }), {}],
])('the program gives the reference rows for an input looped two and a half times: %s', async (_, open, layout) => {
  const workload = await open()
  const input = await prepare(workload, scratch(), layout)
  const records = Math.floor(2.5 * input.records)
  const positions = input.byPartition.map(() => 0)
  using reader = new RecordReader(input)
  let lines = ''
  for (let count = 0; count < records; count++) {
    while (!reader.next()) reader.refill()
    lines += `${reader.partition}:${++positions[reader.partition]}\t${valueAt(reader)}\n`
  }
  const [file, ...args] = workload.task.program.command
  const printed = execFileSync(file, args, { input: lines, encoding: 'utf8', maxBuffer: 2 ** 26 })
    .split('\n')
    .slice(0, -1)

  const expected = []
  for await (const rows of referenceRows(input, records))
    expected.push(...rows.map(({ partition, seq, values }) => ({ partition, seq, values })))
  const rowOf = (line) =>
    parseRowLine(line.slice(line.indexOf('\t') + 1), Number.parseInt(line, 10), workload.task.table)
  expect(printed.filter((line) => line.includes('\t')).map(rowOf)).toEqual(expected)
  expect(new Set(expected.map(({ partition, seq }) => `${partition}:${seq}`)).size).toBe(expected.length)
  expect(expected.length).toBeGreaterThanOrEqual(2 * input.byPartition.reduce((sum, { rows }) => sum + rows, 0))
})
