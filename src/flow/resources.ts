/** Disposes of what it holds, last first. Node 20 has no AsyncDisposableStack. */
export class Resources implements AsyncDisposable {
  private readonly held: AsyncDisposable[] = []

  use<T extends AsyncDisposable>(resource: T): T {
    this.held.push(resource)
    return resource
  }

  defer(dispose: () => Promise<void>): void {
    this.use({ [Symbol.asyncDispose]: dispose })
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await using _earlier = this.held.length > 1 ? this : undefined
    await using _last = this.held.pop()
  }
}
