import { unlessAborted } from './time.ts'

/** Lets tasks wait for a condition, which is tested again at each `wake`. */
export class Wakeup {
  private next: PromiseWithResolvers<void> | undefined

  async until(condition: () => boolean, signal: AbortSignal): Promise<void> {
    while (!condition()) {
      this.next ??= Promise.withResolvers()
      await unlessAborted(this.next.promise, signal)
    }
  }

  wake(): void {
    this.next?.resolve()
    this.next = undefined
  }
}
