import { relative } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { Tasks } from '../flow/tasks.ts'
import { nowMs, sleep } from '../model/time.ts'
import type { MonitorEvent } from '../workloads/monitoring/event.ts'
import { gaugeOf, type MetricName } from './host-metrics.ts'
import { familyOf } from './log-family.ts'
import { parseLogLine } from './log-line.ts'
import { LogTail } from './log-tail.ts'
import type { LogKeys, MonitorConfig } from './monitor-file.ts'
import { loadPositions, type Positions, savePositions } from './positions.ts'

const LOG_POLL_MS = 200
const SAVE_EVERY_MS = 1000

export interface Outlet {
  /** Resolves once Kafka has the events. */
  send(events: readonly MonitorEvent[]): Promise<void>
  /** Resolves once all that was sent would outlive this process. */
  secure(): Promise<void>
}

interface FollowedLog {
  keys: LogKeys
  tail: LogTail
  /** Its name among the saved positions. A log that goes with the run has none. */
  savedAs: string | undefined
}

/** Samples this host and follows its logs. It notes where they end when it is opened, and reads them once it runs. */
export class Agent implements Disposable {
  private readonly logs: FollowedLog[] = []
  /** Of the lines that have been sent. */
  private readonly positions: Positions

  private constructor(
    private readonly config: MonitorConfig,
    private saved: Positions,
    private readonly warn: (message: string) => void,
  ) {
    this.positions = { ...saved }
  }

  static async open(config: MonitorConfig, warn: (message: string) => void): Promise<Agent> {
    const agent = new Agent(config, await loadPositions(config.archive), warn)
    for (const keys of config.logs) {
      if (familyOf(keys.file).length === 0) warn(`No file matches ${keys.file} yet. It is read when one appears.`)
      agent.follow(keys, relative(config.archive, keys.file))
    }
    return agent
  }

  follow(keys: LogKeys, savedAs?: string): void {
    const tail = new LogTail(keys.file, { from: (savedAs && this.saved[savedAs]) || keys.from, warn: this.warn })
    this.logs.push({ keys, tail, savedAs })
    if (savedAs) this.positions[savedAs] = tail.cursors
  }

  /** Resolves after the signal, once what it has read is secure and its positions are saved. */
  async run(outlet: Outlet, stop: AbortSignal): Promise<void> {
    await using tasks = new Tasks([stop])
    const { signal } = tasks
    const failures: unknown[] = []
    // A step under way is finished, or its lines would be sent again by the next run.
    const repeat = (periodMs: number, step: () => Promise<unknown>): Promise<void> =>
      tasks.start(async () => {
        while (!signal.aborted) {
          const nextMs = nowMs() + periodMs
          await step().catch((error) => {
            failures.push(error)
            throw error
          })
          await sleep(nextMs - nowMs(), signal)
        }
      })
    await Promise.all([
      ...this.config.metrics.map((name) => repeat(this.config.period, this.sampler(name, outlet))),
      ...this.logs.map((log) => repeat(LOG_POLL_MS, () => this.sendLines(log, outlet, signal))),
      repeat(SAVE_EVERY_MS, () => this.save(outlet)),
    ])
    if (failures.length > 0) throw failures[0]
    await this.save(outlet)
  }

  [Symbol.dispose](): void {
    for (const { tail } of this.logs) tail[Symbol.dispose]()
  }

  private sampler(name: MetricName, outlet: Outlet): () => Promise<void> {
    const { host, disk } = this.config
    const gauge = gaugeOf(name, disk)
    return async () => outlet.send((await gauge()).map((reading) => ({ timeMs: Date.now(), host, ...reading })))
  }

  private async sendLines({ keys, tail, savedAs }: FollowedLog, outlet: Outlet, signal: AbortSignal): Promise<void> {
    const series = { host: this.config.host, metric: `log:${keys.name}`, unit: 'failed' } as const
    while (!signal.aborted) {
      const lines = tail.read()
      const readAtMs = Date.now()
      const events = lines.flatMap((line): MonitorEvent[] => {
        const fields = keys.drop?.test(line.trimEnd()) ? undefined : parseLogLine(line, readAtMs)
        return fields ? [{ ...series, ...fields }] : []
      })
      await outlet.send(events)
      if (savedAs) this.positions[savedAs] = tail.cursors
      if (lines.length === 0) return
    }
  }

  private async save(outlet: Outlet): Promise<void> {
    const positions = { ...this.positions }
    if (isDeepStrictEqual(positions, this.saved)) return
    await outlet.secure()
    await savePositions(this.config.archive, positions)
    this.saved = positions
  }
}
