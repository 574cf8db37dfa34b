import { messageOf } from '../../../model/errors.ts'
import { formatRowLine } from '../../../model/row-line.ts'
import { featuresOf, type Signal } from '../features.ts'
import { labelOf, type Model, signalsOf } from '../model.ts'
import { SAMPLE_SEPARATOR } from '../sample-format.ts'
import { rowValuesOf } from '../table.ts'
import { SampleScanner } from './sample-scanner.ts'
import { type FillingWindow, StreamWindows } from './stream-windows.ts'

const NEWLINE = '\n'.charCodeAt(0)
const COLON = ':'.charCodeAt(0)
const TAB = '\t'.charCodeAt(0)

/** Turns lines of records into lines of marks and rows, in the adapter's `marked` format. */
export class MarkedClassifier {
  private readonly signals: Signal[]
  private readonly scanner: SampleScanner
  private readonly streams: StreamWindows[] = []
  private readonly touched = new Set<StreamWindows>()
  private unendedLine: Buffer[] = []
  private output = ''

  constructor(
    private readonly model: Model,
    private readonly onRow?: () => void,
  ) {
    this.signals = signalsOf(model)
    this.scanner = new SampleScanner(this.signals)
  }

  /** Takes the next bytes, cut anywhere, and gives all the output that they allow. It keeps no hold on `chunk`. */
  push(chunk: Buffer): string {
    const firstEnd = chunk.indexOf(NEWLINE) + 1
    const lastEnd = chunk.lastIndexOf(NEWLINE) + 1
    if (firstEnd > 0) {
      this.readLines(Buffer.concat([...this.unendedLine, chunk.subarray(0, firstEnd)]))
      this.readLines(chunk.subarray(firstEnd, lastEnd))
      this.unendedLine = []
    }
    this.unendedLine.push(Buffer.from(chunk.subarray(lastEnd)))
    for (const stream of this.touched) if (stream.hasNewMark()) this.output += `${stream.takeMark()}\n`
    this.touched.clear()
    const { output } = this
    this.output = ''
    return output
  }

  private readLines(lines: Buffer): void {
    const { scanner } = this
    scanner.load(lines)
    let separator = -1
    let start = 0
    try {
      while (start < lines.length) {
        const lineEnd = lines.indexOf(NEWLINE, start)
        scanner.at = start
        const stream = this.streamOf(scanner.integer(COLON))
        const offset = scanner.integer(TAB)
        do {
          // Records of one sample have no separator, and the search must not run through them all for each one.
          if (separator < scanner.at) separator = lines.indexOf(SAMPLE_SEPARATOR, scanner.at)
          if (separator < 0) separator = lines.length
          scanner.end = Math.min(separator, lineEnd)
          if (scanner.end === lineEnd) stream.finishedOffset = offset
          this.readSample(stream, offset)
          scanner.at = scanner.end + 1
        } while (scanner.end < lineEnd)
        start = lineEnd + 1
      }
    } catch (error) {
      throw new Error(`${messageOf(error)} in the line that starts "${lines.toString('latin1', start, start + 60)}"`)
    }
  }

  private streamOf(name: number): StreamWindows {
    this.streams[name] ??= new StreamWindows(name)
    this.touched.add(this.streams[name])
    return this.streams[name]
  }

  private readSample(stream: StreamWindows, offset: number): void {
    const { scanner, signals } = this
    const position = scanner.integer()
    const seq = scanner.integer()
    const index = scanner.integer()
    const back = scanner.integer()
    const size = scanner.integer()
    const place = scanner.integer()
    let window = stream.open.get(seq)
    if (!window) {
      if (!stream.admits(seq, position, back)) return
      const values = new Float64Array(size * signals.length).fill(Number.NaN)
      window = { key: decodeURIComponent(scanner.peekText()), index, size, values, missing: size, firstOffset: offset }
      stream.open.set(seq, window)
    }
    if (place >= window.size) throw new Error(`place ${place} is outside a window of ${window.size}`)
    if (!Number.isNaN(window.values[place * signals.length])) return
    scanner.signals(window.values, place * signals.length)
    if (--window.missing === 0) this.emit(stream, seq, window)
  }

  private emit(stream: StreamWindows, seq: number, { key, index, size, values }: FillingWindow): void {
    stream.open.delete(seq)
    this.onRow?.()
    const features = featuresOf(values, size, this.signals)
    const row = formatRowLine(seq, rowValuesOf({ key, index, size, features }, labelOf(this.model, features)))
    this.output += `${stream.takeMark()}\t${row}\n`
  }
}
