// The decisions of reflow. Nothing here does I/O or reads a clock.
import type { Commit } from '../../kafka/group-member.ts'
import { ROWS_PER_WRITE, WRITES_IN_FLIGHT } from '../../model/sink.ts'

export type Area = 0 | 1

/** Which of two topics is From and which is To, and how far each is spent. */
export class Areas {
  to: Area = 0
  /** After a start, either may hold copies. */
  private readonly mayHold = [true, true]
  private readonly positions: { commit: Commit; settled: number }[]

  /** Takes any commits that include those of the two topics. */
  constructor(
    private readonly topics: readonly string[],
    commits: readonly Commit[],
  ) {
    this.positions = commits
      .filter(({ topic }) => topics.includes(topic))
      .map((commit) => ({ commit, settled: commit.offset }))
  }

  get isEmpty(): boolean {
    return !this.mayHold.includes(true)
  }

  /** Gives the area that a copy must go to. */
  noteCopy(): Area {
    this.mayHold[this.to] = true
    return this.to
  }

  /** Makes To the new From, and gives it. Nothing more is appended to it until the next swap. */
  swap(): Area {
    const from = this.to
    this.to = from === 0 ? 1 : 0
    return from
  }

  /** By partition, the next offset of those that have yet to reach their end. */
  unread(area: Area, ends: readonly number[]): Map<number, number> {
    const behind = this.of(area).filter(({ commit, settled }) => settled < (ends[commit.partition] ?? 0))
    return new Map(behind.map(({ commit, settled }) => [commit.partition, settled]))
  }

  /** Every copy before this offset is stored, copied again or dead. */
  settle(area: Area, partition: number, offset: number): void {
    for (const position of this.of(area)) if (position.commit.partition === partition) position.settled = offset
  }

  noteSpent(area: Area): void {
    this.mayHold[area] = false
  }

  dueCommits(): Commit[] {
    return this.positions
      .filter(({ commit, settled }) => settled > commit.offset)
      .map(({ commit, settled }) => ({ ...commit, offset: settled }))
  }

  confirm(commit: Commit): void {
    const position = this.at(commit)
    if (position) position.commit = commit
  }

  /** Whether this commit is of one of its partitions, and no further on than what is settled here. */
  hasReached(commit: Commit): boolean {
    return commit.offset <= (this.at(commit)?.settled ?? -1)
  }

  private of(area: Area): Areas['positions'] {
    return this.positions.filter(({ commit }) => commit.topic === this.topics[area])
  }

  private at({ topic, partition }: Commit): Areas['positions'][number] | undefined {
    return this.positions.find(({ commit }) => commit.topic === topic && commit.partition === partition)
  }
}

/** Keeps retried rows to their share of all rows written, for as long as new ones are waiting. */
export class RetryShare {
  private credit = 0

  constructor(private readonly percent: number) {}

  noteNew(rows: number): void {
    // A long calm must not save up for a flood.
    const most = WRITES_IN_FLIGHT * ROWS_PER_WRITE
    this.credit = Math.min(most, this.credit + (rows * this.percent) / (100 - this.percent))
  }

  /** Whether these retried rows may go ahead of waiting new ones. If so, they are counted. */
  admit(rows: number): boolean {
    if (rows > this.credit) return false
    this.credit -= rows
    return true
  }
}
