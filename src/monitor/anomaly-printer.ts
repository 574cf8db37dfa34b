import { messageOf } from '../model/errors.ts'
import type { Episode } from './board.ts'
import { LiveBoard } from './live-board.ts'
import type { MonitorStatus } from './run-monitor.ts'

/** Asks the store as the page does, and prints a line when an episode begins. */
export class AnomalyPrinter implements AsyncDisposable {
  private readonly board = new LiveBoard()
  private nextSeq = 0
  private isClosed = false

  constructor(
    private readonly print: (line: string) => void,
    private readonly warn: (message: string) => void,
  ) {}

  /** It never rejects. */
  async look(status: MonitorStatus): Promise<void> {
    try {
      const { episodes, nextSeq } = await this.board.since(this.nextSeq, status)
      for (const episode of episodes) if (episode.id >= this.nextSeq) this.print(lineOf(episode))
      this.nextSeq = nextSeq
    } catch (error) {
      if (!this.isClosed) this.warn(`The store could not be read: ${messageOf(error)}`)
    }
  }

  [Symbol.asyncDispose](): Promise<void> {
    this.isClosed = true
    return this.board[Symbol.asyncDispose]()
  }
}

function lineOf({ fromMs, host, metric, anomaly, peak, unit, detail }: Episode): string {
  return [new Date(fromMs).toJSON(), host, metric, anomaly, detail || `${peak} ${unit}`].join('\t')
}
