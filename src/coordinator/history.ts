/** The latest items of a series that may never end. */
export class History<T> {
  /** How many there have ever been. */
  count = 0
  private readonly items: T[] = []

  constructor(readonly capacity: number) {}

  add(item: T): void {
    this.count++
    if (this.items.push(item) > this.capacity) this.items.shift()
  }

  /** What is still kept of those that came after the first `count`. */
  since(count: number): T[] {
    return this.items.slice(Math.max(0, this.items.length - (this.count - count)))
  }
}
