import { messageOf } from '../model/errors.ts'
import { nowMs, sleep } from '../model/time.ts'
import type { Account, Emit } from './accounts.ts'
import type { Destination } from './destination.ts'
import { FrameSplitter } from './frame-splitter.ts'
import type { Valve } from './mechanisms/valve.ts'
import type { ProgramRun } from './program-run.ts'
import type { SessionContext } from './session.ts'

const SMALL_PIECE_BYTES = 4096
const GATHER_MS = 1

/** Takes one output of one run to its destination, and settles what its account says is answered. */
export class OutputReader {
  readonly account: Account
  private readonly destination: Destination
  private readonly splitter: FrameSplitter
  private records = 0
  private bytes = 0

  constructor(
    private readonly output: number,
    accountOf: (emit: Emit) => Account,
    private readonly context: Pick<SessionContext, 'options' | 'destinations' | 'meter' | 'sinkValves'>,
  ) {
    const { outputs, program, maxRecordBytes } = context.options
    const destination = context.destinations[output] as Destination
    this.destination = destination
    this.account = accountOf(({ partition, nextSeqs }, buffer, start, end) => {
      const seq = nextSeqs[output] as number
      destination.add(partition, seq, buffer, start, end)
      nextSeqs[output] = seq + 1
      this.records++
      this.bytes += end - start
    })
    const framing = outputs[output]?.framing ?? program.framing ?? 'lines'
    this.splitter = new FrameSplitter(framing, maxRecordBytes, (buffer, start, end) => this.take(buffer, start, end))
  }

  /** Resolves once the program has exited well, and all its output is on its way. */
  async read({ outputs, exited }: ProgramRun): Promise<void> {
    const mayGather = !this.context.options.program.sockets
    const valve = this.context.sinkValves?.[this.output]
    let smallPieces = 0
    for await (const piece of outputs[this.output]?.pieces() ?? []) {
      if (valve) await this.pushThrough(valve, piece)
      else this.push(piece)
      await this.destination.room()
      // A program that flushes each line would otherwise cost a wake-up and a request for each.
      smallPieces = piece.length < SMALL_PIECE_BYTES ? smallPieces + 1 : 0
      if (mayGather && smallPieces > 1) await sleep(GATHER_MS)
    }
    await exited
    this.splitter.end()
    this.account.close?.()
    this.send()
  }

  /** Gives the number of records that it sent on. */
  private push(piece: Buffer): number {
    this.splitter.push(piece)
    const { records } = this
    this.send()
    return records
  }

  /** A whole piece could hold more rows than the queue does. */
  private async pushThrough(valve: Valve, piece: Buffer): Promise<void> {
    for (let at = 0; at < piece.length; at += SMALL_PIECE_BYTES) {
      await valve.open()
      valve.spend(this.push(piece.subarray(at, at + SMALL_PIECE_BYTES)))
      await this.destination.room()
    }
  }

  private take(buffer: Buffer, start: number, end: number): void {
    try {
      this.account.take(buffer, start, end)
    } catch (error) {
      const text = JSON.stringify(buffer.toString('utf8', start, Math.min(end, start + 200)))
      throw new Error(`The program printed ${text}, but ${messageOf(error)}.`)
    }
  }

  private send(): void {
    const { meter } = this.context
    const { records, output } = this
    const answers = this.account.answers()
    const readAtMs = nowMs()
    meter.printed(records, this.bytes)
    this.records = this.bytes = 0
    for (const { lane, offset } of answers) meter.answered(lane, offset)
    this.destination.send(() => {
      meter.transferred(records, readAtMs)
      for (const { lane, offset, seq } of answers) lane.settleOutput(output, offset, seq)
    })
  }
}
