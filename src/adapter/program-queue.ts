import type { Writable } from 'node:stream'
import type { Span } from './lane.ts'
import { Valve } from './mechanisms/valve.ts'
import type { SessionContext } from './session.ts'

/** The records that wait in the adapter to enter one of a program's inputs. */
export class ProgramQueue {
  /** Present under stepwise backpressure. */
  readonly valve: Valve | undefined
  private recordBytes = 1

  constructor(
    private readonly stream: Writable,
    context: SessionContext,
  ) {
    this.valve = context.options.backpressure === 'stepwise' ? new Valve(() => this.length, context) : undefined
  }

  /** The stream knows only its bytes, so this goes by the size of the latest records. */
  get length(): number {
    return Math.round(this.stream.writableLength / this.recordBytes)
  }

  note({ count, bytes }: Span): void {
    this.recordBytes = bytes / count + 1
    this.valve?.spend(count)
  }
}
