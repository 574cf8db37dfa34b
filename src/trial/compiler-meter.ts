import type { StartedServer } from '../services/server-pool.ts'
import type { Mark, TrialEvent } from './trial-plan.ts'

/** The CPU time that the JVMs' compilers take while one trial's clock runs. */
export class CompilerMeter {
  private readonly readings: Promise<number>[] = []

  constructor(private readonly servers: readonly StartedServer[]) {}

  readonly mark: Mark = (event: TrialEvent): void => {
    if (event === 'load starts' || event === 'last row visible') this.readings.push(this.read())
  }

  async seconds(): Promise<number> {
    const [before = 0, after = 0] = await Promise.all(this.readings)
    // A JVM ends its spare compiler threads when it has little for them to do, and their time goes with them.
    return Math.max(0, after - before)
  }

  private async read(): Promise<number> {
    // A server that cannot be asked fails the trial too, which says why.
    const seconds = await Promise.all(this.servers.map(({ running }) => running.compilerSeconds().catch(() => 0)))
    return seconds.reduce((sum, part) => sum + part, 0)
  }
}
