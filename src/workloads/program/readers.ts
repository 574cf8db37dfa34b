/** Reads several streams of batches an item at a time, and waits only at the end of a batch. No batch is empty. */
export class Readers<T> implements AsyncDisposable {
  private readonly batches: T[][]
  private readonly places: number[]

  constructor(private readonly sources: readonly AsyncGenerator<T[], void>[]) {
    this.batches = sources.map(() => [])
    this.places = sources.map(() => 0)
  }

  peek(source: number): T | undefined {
    return this.batches[source]?.[this.places[source] as number]
  }

  advance(source: number): void {
    ;(this.places[source] as number)++
  }

  async refill(source: number): Promise<T | undefined> {
    this.batches[source] = (await this.sources[source]?.next())?.value ?? []
    this.places[source] = 0
    return this.peek(source)
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all(this.sources.map((source) => source.return()))
  }
}
