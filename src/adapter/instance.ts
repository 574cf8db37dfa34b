import { once } from 'node:events'
import { nowMs, unlessAborted } from '../model/time.ts'
import { type Account, type Emit, LineAccount, MarkedAccount, runAccount } from './accounts.ts'
import type { InputChannel } from './channels.ts'
import { allStored } from './destination.ts'
import { FramedInput } from './framed-input.ts'
import type { Lane } from './lane.ts'
import type { AdapterInput } from './options.ts'
import { OutputReader } from './output-reader.ts'
import { ProgramQueue } from './program-queue.ts'
import { ProgramRun } from './program-run.ts'
import type { SessionContext } from './session.ts'

/** A chunk ends with the record that brings it to this size. */
export const CHUNK_BYTES = 8 * 2 ** 20
const TURN_BYTES = 2 ** 20

/** One copy of the program and its share of the partitions: one run over all of them, or a run for each chunk. */
export class Instance {
  /** Resolves when every lane has ended and is settled. */
  readonly done: Promise<void>
  /** When its first run began. */
  startedAtMs: number | undefined
  /** The inputs that are full, and since when. */
  readonly blocked = new Map<AdapterInput, number>()
  /** One for each input, unless the program runs in chunks. */
  readonly feeds: ProgramQueue[] = []
  /** Whether a run has all its input and has not exited. */
  isFinishing = false
  /** Set to give the program nothing more. */
  isPaused = false

  /** The lanes are in the order of their partitions. */
  constructor(
    private readonly lanes: readonly Lane[],
    private readonly context: SessionContext,
  ) {
    this.done = this.work()
  }

  private async work(): Promise<void> {
    const { options, destinations, reflow, signal } = this.context
    if (options.program.progress === 'chunk') await this.runChunks()
    else await this.run(this.lanes, false)
    await unlessAborted(allStored(destinations), signal)
    // Once the end is committed, the group's other members may leave, and none would retry this one's copies.
    await reflow?.drained()
    for (const lane of this.lanes) lane.settleToEnd()
  }

  /** A chunk is from one partition, so its rows get the same numbers however a replay cuts or shares out the input. */
  private async runChunks(): Promise<void> {
    const { destinations, meter } = this.context
    while (await this.awaitRecords(this.lanes)) {
      for (const lane of this.lanes) {
        if (this.isPaused || !lane.canGive) continue
        await this.run([lane], true)
        const [offset, seqs] = [lane.ledger.end, [...lane.nextSeqs]]
        meter.answered(lane, offset)
        void allStored(destinations).then(() => lane.settle(offset, seqs))
      }
    }
  }

  /** Gives false once all these lanes have ended. */
  private async awaitRecords(lanes: readonly Lane[]): Promise<boolean> {
    const { changes, signal } = this.context
    const haveEnded = (): boolean => lanes.every(({ hasEnded }) => hasEnded)
    signal.throwIfAborted()
    await changes.until(() => !this.isPaused && (lanes.some(({ canGive }) => canGive) || haveEnded()), signal)
    return !haveEnded()
  }

  private async run(lanes: readonly Lane[], isChunk: boolean): Promise<void> {
    const { context } = this
    const { inputs, outputs } = context.options
    this.startedAtMs ??= nowMs()
    await using run = await ProgramRun.open(context)
    const readers = outputs.map(
      (_, output) => new OutputReader(output, (emit) => this.accountOf(output, emit, lanes), context),
    )
    const feeds = inputs.map((input, index) => {
      const own = lanes.filter(({ topic }) => topic === input.topic)
      return this.feed(input, run.inputs[index] as InputChannel, own, readers, isChunk)
    })
    const files = feeds.filter((_, index) => inputs[index]?.via === 'file')
    const fed = Promise.all([...feeds, Promise.all(files).then(() => run.start())]).then(() => {
      this.isFinishing = true
    })
    // After a crash, the whole lines that the program did print are still read.
    const read = Promise.all(readers.map((reader) => reader.read(run))).then(() => run.exited)
    await unlessAborted(Promise.all([fed, read]), context.signal)
    this.isFinishing = false
  }

  private accountOf(output: number, emit: Emit, lanes: readonly Lane[]): Account {
    const { progress } = this.context.options.program
    if (progress === 'line') return new LineAccount(output, emit)
    if (progress === 'marked') return new MarkedAccount(output, emit, lanes)
    return runAccount(lanes[0] as Lane, emit)
  }

  private async feed(
    input: AdapterInput,
    { stream, end }: InputChannel,
    lanes: readonly Lane[],
    readers: readonly OutputReader[],
    isChunk: boolean,
  ): Promise<void> {
    const { options, meter, changes, signal, onGiven } = this.context
    const { program, maxRecordBytes } = options
    const framing = input.framing ?? program.framing ?? 'lines'
    const format = { topic: input.topic, framing, isMarked: program.progress === 'marked', maxRecordBytes }
    const framed = new FramedInput(format, (bytes, onWritten) => stream.write(bytes, onWritten))
    const queue = isChunk ? undefined : new ProgramQueue(stream, this.context)
    if (queue) this.feeds.push(queue)
    const give = (lane: Lane, mostBytes: number, mostRecords?: number): void => {
      for (const span of lane.give(framed, mostBytes, mostRecords)) {
        queue?.note(span)
        meter.given(span)
        for (const { account } of readers) account.expect?.(span)
        onGiven()
      }
      changes.wake()
    }
    const drained = async (): Promise<void> => {
      this.blocked.set(input, nowMs())
      // If the stream has failed, the program's exit ends the session and says why.
      await once(stream, 'drain', { signal }).catch(() => changes.until(() => false, signal))
      this.blocked.delete(input)
    }
    if (isChunk) give(lanes[0] as Lane, CHUNK_BYTES)
    while (!isChunk && (await this.awaitRecords(lanes))) {
      for (const lane of lanes) {
        const mostRecords = queue?.valve && lane.canGive ? await queue.valve.open() : undefined
        if (!this.isPaused) give(lane, TURN_BYTES, mostRecords)
        if (mostRecords || lane === lanes.at(-1)) framed.flush()
        if (stream.writableNeedDrain) await drained()
      }
    }
    framed.flush()
    this.blocked.set(input, nowMs())
    await end()
    this.blocked.delete(input)
  }
}
