// The cow classifier: records on stdin, marks and rows on stdout. Its one argument is a checked model, as JSON.
import { Socket } from 'node:net'
import { messageOf } from '../../../model/errors.ts'
import { ROW_WAIT_VARIABLE } from '../../../model/row-wait.ts'
import { MarkedClassifier } from './marked-classifier.ts'

// Node reads on only while each read fills the buffer, so a larger one would send a backlog's rows in smaller lots.
const READ_BYTES = 64 * 1024

process.on('uncaughtException', (error) => {
  console.error(`cow classifier: ${messageOf(error)}`)
  process.exit(1)
})

const { stdout } = process
const rowWaitMs = Number(process.env[ROW_WAIT_VARIABLE] ?? 0)
const neverSet = new Int32Array(new SharedArrayBuffer(4))
const waitForRow = (): unknown => Atomics.wait(neverSet, 0, 0, rowWaitMs)
const classifier = new MarkedClassifier(JSON.parse(process.argv[2] ?? ''), rowWaitMs > 0 ? waitForRow : undefined)
let output = ''

function flush(): void {
  if (!stdout.write(output)) stdin.pause()
  output = ''
}

function take(bytes: number): boolean {
  const lines = classifier.push(buffer.subarray(0, bytes))
  // All the input that is waiting is read first, so that a backlog's rows leave together and a lone row at once.
  if (lines && !output && rowWaitMs === 0) setImmediate(flush)
  output += lines
  // One that waits would hold its rows for as long as more input kept coming.
  if (output && rowWaitMs > 0) flush()
  return true
}

// `process.stdin` would make a new buffer for each read. One that is used again stays in the processor's cache.
const buffer = Buffer.allocUnsafeSlow(READ_BYTES)
const options = { fd: 0, writable: false, onread: { buffer, callback: take } }
const stdin = new Socket(options)
stdout.on('drain', () => stdin.resume())
