import { setMaxListeners } from 'node:events'

/** Work that goes on side by side. The first failure stops the rest, and disposal waits for them all. */
export class Tasks implements AsyncDisposable {
  /** Its reason is the first failure. */
  readonly signal: AbortSignal
  private readonly ending = new AbortController()
  private readonly started: Promise<void>[] = []

  constructor(stops: readonly AbortSignal[]) {
    this.signal = AbortSignal.any([...stops, this.ending.signal])
    setMaxListeners(0, this.signal)
  }

  /** The promise never rejects. Ask `signal` whether the work was done. */
  start(work: () => Promise<void>): Promise<void> {
    const task = work().catch((error) => this.ending.abort(error))
    this.started.push(task)
    return task
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.ending.abort()
    await Promise.all(this.started)
  }
}
