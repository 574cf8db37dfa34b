import { setMaxListeners } from 'node:events'
import type { Commit } from '../kafka/group-member.ts'
import { InputError } from '../model/errors.ts'
import { CANARY_SEQ } from '../model/row.ts'
import { nowMs, sleep, unlessAborted } from '../model/time.ts'
import type { Mechanisms } from '../model/trial.ts'
import { Wakeup } from '../model/wakeup.ts'
import { allStored, Destination } from './destination.ts'
import { CHUNK_BYTES, Instance } from './instance.ts'
import { Lane } from './lane.ts'
import { KafkaCopyTopics } from './mechanisms/kafka-copy-topics.ts'
import { Reflow } from './mechanisms/reflow.ts'
import { awaitReplacement } from './mechanisms/scaling.ts'
import { Valve } from './mechanisms/valve.ts'
import type { Meter } from './meter.ts'
import type { OpenOutput, OpenTopic } from './open-outputs.ts'
import type { TunedOptions } from './options.ts'
import type { RunContext } from './program-run.ts'
import { Pump } from './pump.ts'

/** What outlasts a session. */
export interface AdapterContext extends Omit<RunContext, 'onFailure'> {
  options: TunedOptions
  outputs: readonly OpenOutput[]
  reflowTopics: readonly OpenTopic[]
  meter: Meter
  counts: Mechanisms
  /** How many copies of the program the next session runs. */
  instances: number
  /** By topic and partition, for the inputs that are read until the present. */
  presentEnds: Map<string, readonly number[]>
  warn(message: string): void
  onGiven(): void
}

/** What a session's stages share. */
export interface SessionContext extends AdapterContext, RunContext {
  options: TunedOptions
  destinations: readonly Destination[]
  /** By output, under stepwise backpressure. */
  sinkValves: readonly Valve[] | undefined
  reflow: Reflow | undefined
  /** Woken when records come, go or are committed. */
  changes: Wakeup
  /** Aborts when the session fails or is disposed. */
  signal: AbortSignal
}

/**
 * Joins the stages for one share of the partitions: pumps fill lanes, instances run the program over them, and
 * destinations store its output. A program's state belongs to what it has read, so each session starts fresh ones.
 */
export class Session implements AsyncDisposable {
  readonly lanes: readonly Lane[]
  readonly pumps: readonly Pump[]
  readonly instances: readonly Instance[]
  readonly destinations: readonly Destination[]
  readonly sinkValves: readonly Valve[] | undefined
  readonly reflow: Reflow | undefined
  /** Resolves if another number of instances should take over. */
  readonly outgrown: Promise<number>
  /** Resolves once every lane has ended and is settled. Rejects with the first failure. */
  readonly done: Promise<void>
  doneAtMs: number | undefined
  private readonly failing = new AbortController()
  // Output that was read before a crash is still worth storing.
  private readonly closing = new AbortController()
  private readonly changes = new Wakeup()
  private readonly copyTopics: KafkaCopyTopics | undefined

  constructor(
    private readonly adapter: AdapterContext,
    commits: readonly Commit[],
  ) {
    const { options } = adapter
    const { signal } = this.failing
    setMaxListeners(0, signal, this.closing.signal)
    const onFailure = (error: unknown): void => this.failing.abort(error)
    this.copyTopics = options.retry === 'reflow' ? new KafkaCopyTopics(options.broker, adapter.reflowTopics) : undefined
    const reflow = this.copyTopics && new Reflow(this.copyTopics, commits, { ...adapter, signal })
    const capacity = options.backpressure === 'stepwise' ? options.backpressureQueue : undefined
    const rowsPerWrite = reflow ? undefined : options.rowsPerWrite
    const destinations = adapter.outputs.map(
      (output) => new Destination(output, onFailure, this.closing.signal, { capacity, rowsPerWrite, reflow }),
    )
    const sinkValves = capacity
      ? destinations.map((each) => new Valve(() => each.length, { ...adapter, signal: this.closing.signal }))
      : undefined
    this.reflow = reflow
    this.destinations = destinations
    this.sinkValves = sinkValves
    const context = { ...adapter, destinations, sinkValves, reflow, changes: this.changes, signal, onFailure }
    const lanesOf = options.inputs.map(({ topic, producers = 1 }) =>
      commits.filter((commit) => commit.topic === topic).map((commit) => this.laneOf(commit, producers)),
    )
    this.lanes = lanesOf.flat().toSorted((a, b) => a.partition - b.partition)
    const shares = this.shareOut()
    const aheadBytes = options.program.progress === 'chunk' ? CHUNK_BYTES : Math.max(options.fetchBytes, 2 ** 20)
    this.pumps = options.inputs.map(({ topic }, index) => new Pump(topic, lanesOf[index] ?? [], aheadBytes, context))
    this.instances = shares.map((lanes) => new Instance(lanes, context))
    reflow?.run().catch(onFailure)
    this.outgrown = new Promise((resolve) => {
      if (options.scaling === 'replace') awaitReplacement(this, options, signal).then(resolve, onFailure)
    })
    const working = Promise.all(this.instances.map(({ done }) => done)).then(() => reflow?.drained())
    this.done = unlessAborted(working, signal).then(() => {
      this.doneAtMs = nowMs()
    })
    this.done.catch(onFailure)
  }

  /** Whether a successor would give the program some records again. */
  get hasUncommitted(): boolean {
    return this.lanes.some(({ ledger }) => ledger.end > ledger.committed)
  }

  /** Whether a new generation's share is this one, with no commit that this session has yet to reach. */
  continues(commits: readonly Commit[]): boolean {
    const isOwn = (commit: Commit): boolean => {
      const ledger = this.laneAt(commit)?.ledger
      return ledger !== undefined && commit.offset >= ledger.committed && commit.offset <= ledger.settled
    }
    const others = commits.filter((commit) => !this.reflow?.areas.hasReached(commit))
    return !this.closing.signal.aborted && others.length === this.lanes.length && others.every(isOwn)
  }

  dueCommits(): Commit[] {
    return [...this.lanes.flatMap((lane) => lane.dueCommit() ?? []), ...(this.reflow?.areas.dueCommits() ?? [])]
  }

  /** Kafka has confirmed these commits, which frees their share of the limit. */
  confirm(commits: readonly Commit[]): void {
    for (const commit of commits) {
      this.laneAt(commit)?.ledger.confirm(commit.offset)
      this.reflow?.areas.confirm(commit)
    }
    this.changes.wake()
  }

  /** Resolves once no fetch is under way. */
  async hold(): Promise<void> {
    for (const pump of this.pumps) pump.isHeld = true
    await this.changes.until(() => !this.pumps.some(({ isFetching }) => isFetching), this.failing.signal)
  }

  release(): void {
    for (const pump of this.pumps) pump.isHeld = false
    this.changes.wake()
  }

  /** Gives the programs nothing more, and waits up to `ms` for what they have in hand to be settled. */
  async windDown(ms: number): Promise<void> {
    for (const instance of this.instances) instance.isPaused = true
    const mayAnswer = (): boolean => !this.failing.signal.aborted && this.adapter.options.program.progress !== 'whole'
    const isUnsettled = (): boolean =>
      this.destinations.some(({ waitingSinceMs }) => waitingSinceMs !== undefined) ||
      (mayAnswer() && this.lanes.some(({ ledger }) => ledger.settled < ledger.end))
    for (const endMs = nowMs() + ms; isUnsettled() && nowMs() < endMs;) await sleep(5)
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.failing.abort()
    this.closing.abort()
    await Promise.allSettled([
      ...this.instances.map(({ done }) => done),
      ...this.pumps.map((pump) => pump[Symbol.asyncDispose]()),
      this.copyTopics?.[Symbol.asyncDispose](),
    ])
  }

  private laneAt({ topic, partition }: Commit): Lane | undefined {
    return this.lanes.find((lane) => lane.topic === topic && lane.partition === partition)
  }

  private laneOf(commit: Commit, producers: number): Lane {
    const { outputs, program, maxUncommitted, canary } = this.adapter.options
    const ends = this.adapter.presentEnds.get(commit.topic)
    const answerCanary = (lane: Lane): void => {
      const row = { partition: lane.partition, seq: CANARY_SEQ, values: canary ?? [] }
      for (const destination of this.destinations) destination.addRow(row)
      void allStored(this.destinations).then(() => lane.settle(lane.start.offset, lane.start.seqs))
    }
    return new Lane(commit, {
      outputs: outputs.length,
      producers,
      stopAt: ends && (ends[commit.partition] ?? 0),
      maxUncommitted: program.progress === 'whole' ? Number.POSITIVE_INFINITY : maxUncommitted,
      onCanary: canary && answerCanary,
    })
  }

  /** Partitions go to instances in turn, and the same partition of every input to the same one. */
  private shareOut(): Lane[][] {
    const { instances } = this.adapter
    const { program, outputs, mayRenumber } = this.adapter.options
    const partitions = [...new Set(this.lanes.map(({ partition }) => partition))]
    const open = this.lanes.filter(({ hasEnded }) => !hasEnded)
    const shares = [...Map.groupBy(open, ({ partition }) => partitions.indexOf(partition) % instances).values()]
    const numbersRows = program.progress === 'whole' && outputs.some(({ places = [] }) => places.length > 0)
    if (numbersRows && !mayRenumber && shares.some((lanes) => lanes.length > 1)) {
      throw new InputError(
        'One copy of a "whole" program would read several partitions, in an order that a replay need not repeat, so ' +
          "a store's rows could be renumbered. Give each partition an instance, write to a topic, or set mayRenumber.",
      )
    }
    return shares
  }
}
