/**
 * One partition's account of what was read, settled and committed. It does no I/O.
 * Offsets may have gaps, so it keeps the ranges read and counts records, as Storm does.
 */
export class Ledger {
  /** The next offset to read after a restart. */
  committed: number
  /** Everything before this offset is stored. */
  settled: number
  private readonly ranges: { from: number; to: number }[] = []
  private uncommitted = 0

  constructor(
    start: number,
    private readonly limit: number,
  ) {
    this.committed = start
    this.settled = start
  }

  /** How many more records may be read. Settling frees none: only a commit does. */
  get room(): number {
    return this.limit - this.uncommitted
  }

  /** The offset after the last record read. */
  get end(): number {
    return this.ranges.at(-1)?.to ?? this.committed
  }

  read(offset: number, count = 1): void {
    const last = this.ranges[this.ranges.length - 1]
    if (last?.to === offset) last.to += count
    else this.ranges.push({ from: offset, to: offset + count })
    this.uncommitted += count
  }

  settleThrough(offset: number): void {
    this.settled = Math.max(this.settled, offset + 1)
  }

  /** Kafka has confirmed a commit of this offset. */
  confirm(offset: number): void {
    this.committed = Math.max(this.committed, offset)
    let spent = 0
    for (const range of this.ranges) {
      if (range.from >= offset) break
      const from = Math.min(offset, range.to)
      this.uncommitted -= from - range.from
      range.from = from
      if (from === range.to) spent++
    }
    this.ranges.splice(0, spent)
  }
}
