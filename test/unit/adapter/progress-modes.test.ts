// The real lanes, instance, accounts and destinations, between a scripted log, program and stores that a seed drives.
import { PassThrough } from 'node:stream'
import * as fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { noteOf } from '../../../src/adapter/commit-note.ts'
import { Destination } from '../../../src/adapter/destination.ts'
import { Instance } from '../../../src/adapter/instance.ts'
import { Lane } from '../../../src/adapter/lane.ts'
import { ProgramRun } from '../../../src/adapter/program-run.ts'
import { BatchBuilder, NO_PRODUCER } from '../../../src/kafka/batch-builder.ts'
import { RecordCursor } from '../../../src/kafka/record-cursor.ts'
import { encodeRecords } from '../../../src/kafka/record-encoder.ts'
import { endOfInput } from '../../../src/model/end-of-input.ts'
import { progressModes } from '../../../src/model/program.ts'
import { Wakeup } from '../../../src/model/wakeup.ts'

const noMeter = new Proxy({}, { get: () => () => {} })
const tick = () => new Promise(setImmediate)

/** For each mode, a new run of a program that keeps its rules: what it prints for a line, and at the end. */
const programs = {
  line: () => ({ answer: (line) => [line] }),
  chunk: () => ({ answer: (line) => new Array(Number(line) % 3).fill(line) }),
  whole() {
    const seen = []
    return { answer: (line) => [`${line} is number ${seen.push(line)}`], last: () => [seen.join('+')] }
  },
  // A window closes when the first record of the next one comes.
  marked() {
    const open = new Map()
    return {
      answer(line) {
        const [mark, value] = line.split('\t')
        const partition = mark.split(':')[0]
        const { values, last } = open.get(partition) ?? { values: [] }
        const isFull = values.length === 2
        open.set(partition, { values: isFull ? [value] : [...values, value], last: mark })
        return isFull ? [`${last}\t${values.join('+')}`] : []
      },
    }
  },
}

function logOf(gaps) {
  const { key, value } = endOfInput('source')
  let offset = -1
  return [...gaps, 0].map((gap, index) => {
    offset += 1 + gap
    const encoded = index < gaps.length ? encodeRecords([Buffer.from(String(offset))]) : encodeRecords([value], key)
    const builder = new BatchBuilder(Buffer.alloc(200))
    builder.take(encoded, 0, encoded.length)
    const batch = builder.finish('none', NO_PRODUCER, 0, 0)
    batch.writeBigInt64BE(BigInt(offset))
    return { offset, batch }
  })
}

function directRows(progress, log, partition) {
  const { answer, last = () => [] } = programs[progress]()
  const lineOf = ({ offset }) => (progress === 'marked' ? `${partition}:${offset}\t${offset}` : String(offset))
  const lines = [...log.slice(0, -1).flatMap((record) => answer(lineOf(record))), ...last()]
  const seqOf = (index) => (progress === 'line' ? log[index].offset : index)
  return lines.map((line, index) => `${partition}:${seqOf(index)} ${line.split('\t').at(-1)}`)
}

/** A run whose every step waits for `print`. */
function scriptedRun(progress, outputCount) {
  const { answer, last = () => [] } = programs[progress]()
  const stdin = new PassThrough()
  const outputs = Array.from({ length: outputCount }, () => ({ stream: new PassThrough(), unsent: '' }))
  const put = (lines) => {
    for (const output of outputs) output.unsent += lines.map((line) => `${line}\n`).join('')
  }
  let hasEnded = false
  let exit
  stdin.on('data', (bytes) => put(String(bytes).split('\n').slice(0, -1).flatMap(answer)))
  stdin.on('end', () => {
    put(last())
    hasEnded = true
  })
  return {
    inputs: [{ stream: stdin, end: async () => stdin.end() }],
    outputs: outputs.map(({ stream }) => ({ pieces: () => stream })),
    exited: new Promise((resolve) => {
      exit = resolve
    }),
    start() {},
    async [Symbol.asyncDispose]() {},
    print(pick, bytes) {
      const output = outputs[pick % outputCount]
      if (output.unsent) output.stream.write(output.unsent.slice(0, bytes))
      output.unsent = output.unsent.slice(bytes)
      if (!hasEnded || outputs.some(({ unsent }) => unsent)) return
      for (const { stream } of outputs) stream.end()
      exit()
    },
  }
}

/** One life of an adapter. It starts from `commits` and updates them, and adds to `stores`. */
function life(progress, logs, commits, stores, maxUncommitted) {
  const ending = new AbortController()
  const writes = []
  const places = [{ table: [{ name: 'line', type: 'text' }] }]
  const destinations = stores.map((stored) => {
    const write = async (rows) => {
      await new Promise((resolve) => writes.push(resolve))
      for (const { partition, seq, values } of rows) stored.add(`${partition}:${seq} ${values}`)
    }
    return new Destination({ output: { places }, writers: [{ writer: { write } }] }, () => {}, ending.signal)
  })
  const lanes = commits.map((commit) => new Lane(commit, { outputs: stores.length, producers: 1, maxUncommitted }))
  let run
  ProgramRun.open = async () => {
    run = scriptedRun(progress, stores.length)
    return run
  }
  // Without sockets, output is gathered by the real clock, which a count of turns cannot bound.
  const program = { progress, sockets: true }
  const options = { program, inputs: [{ topic: 'in' }], outputs: stores, maxRecordBytes: 100 }
  const changes = new Wakeup()
  const open = lanes.filter(({ hasEnded }) => !hasEnded)
  const context = { options, destinations, changes, meter: noMeter, signal: ending.signal, onGiven() {} }
  if (open.length > 0)
    new Instance(open, context).done.catch((error) => ending.signal.aborted || expect.unreachable(error))
  return {
    crash: () => ending.abort(),
    fetch(pick, amount) {
      const lane = lanes[pick % lanes.length]
      const batches = logs[lane.partition].filter(({ offset }) => offset >= lane.fetchOffset).slice(0, amount)
      lane.add(new RecordCursor(Buffer.concat(batches.map(({ batch }) => batch)), lane.fetchOffset))
      changes.wake()
    },
    print: (pick, amount) => run?.print(pick, amount * 3),
    store: (pick) => writes.splice(pick % writes.length, 1)[0]?.(),
    commit() {
      for (const lane of lanes) {
        commits[lane.partition] = lane.dueCommit() ?? commits[lane.partition]
        lane.ledger.confirm(commits[lane.partition].offset)
      }
      changes.wake()
    },
  }
}

const kinds = ['fetch', 'print', 'store', 'commit']

test.each(progressModes)('in %s, crashes at any moments lose no row and change no seq', async (progress) => {
  vi.spyOn(ProgramRun, 'open')
  const gaps = fc.array(fc.constantFrom(0, 0, 0, 2), { maxLength: 12, size: 'max' })
  const step = fc.tuple(fc.constantFrom(...kinds, 'print'), fc.nat(5), fc.integer({ min: 1, max: 6 }))
  const scenario = fc.record({
    partitions: fc.array(gaps, { minLength: 1, maxLength: progress === 'whole' ? 1 : 3 }),
    outputs: fc.integer({ min: 1, max: progress === 'marked' ? 1 : 2 }),
    limit: progress === 'whole' ? fc.constant(Number.POSITIVE_INFINITY) : fc.integer({ min: 3, max: 15 }),
    lives: fc.array(fc.array(step, { maxLength: 60, size: 'max' }), { maxLength: 4 }),
  })
  await fc.assert(
    fc.property(scenario, async ({ partitions, outputs, limit, lives }) => {
      const logs = partitions.map(logOf)
      const commits = logs.map((_, partition) => ({ topic: 'in', partition, offset: 0, metadata: '' }))
      const stores = Array.from({ length: outputs }, () => new Set())
      for (const steps of lives) {
        const adapter = life(progress, logs, commits, stores, limit)
        for (const [kind, pick, amount] of steps) {
          adapter[kind](pick, amount)
          await tick()
        }
        adapter.commit()
        adapter.crash()
      }
      const adapter = life(progress, logs, commits, stores, limit)
      for (let turn = 0; commits.some((commit) => noteOf(commit).ended.length === 0); turn++) {
        expect(turn).toBeLessThan(500)
        for (const kind of kinds) adapter[kind](turn, 100)
        await tick()
      }
      const expected = new Set(logs.flatMap((log, partition) => directRows(progress, log, partition)))
      expect(stores).toEqual(stores.map(() => expected))
      expect(commits.map(({ offset }) => offset)).toEqual(logs.map((log) => log.at(-1).offset + 1))
    }),
  )
})
