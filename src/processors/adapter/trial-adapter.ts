import { Adapter } from '../../adapter/adapter.ts'
import { activityOf } from '../../adapter/diagnosis.ts'
import { gaugesOf } from '../../adapter/gauges.ts'
import type { Instance } from '../../adapter/instance.ts'
import type { Lane } from '../../adapter/lane.ts'
import type { Tuning } from '../../adapter/options.ts'
import type { Session } from '../../adapter/session.ts'
import { DEFAULT_FETCH_BYTES } from '../../kafka/fetcher.ts'
import { messageOf, ProcessDied } from '../../model/errors.ts'
import { flakyWriter } from '../../model/flaky.ts'
import type { Job, JobProgress } from '../../model/job.ts'
import { mechanismDeclarations, plainMechanisms } from '../../model/mechanism-settings.ts'
import { CANARY_SEQ } from '../../model/row.ts'
import { ROW_WAIT_VARIABLE } from '../../model/row-wait.ts'
import { type Place, ROWS_PER_WRITE, type Writer } from '../../model/sink.ts'
import { nowMs, retry } from '../../model/time.ts'
import { heapFlag } from '../../services/node-server.ts'
import { loadSink } from '../../sinks/sinks.ts'
import { ActivityClock } from './activity-clock.ts'

/** The adapter as one trial's job. */
export class TrialAdapter implements AsyncDisposable {
  readonly tuning: Partial<Tuning>
  private readonly adapter: Adapter
  private readonly clock: ActivityClock
  private resumedFrom: number[] | undefined
  /** A switch-over starts new instances, and the program's time runs from the first ones. */
  private firstInstances: readonly Instance[] | undefined

  constructor(private readonly job: Job) {
    const { broker, topic, group, places, task, settings, flaky } = job
    this.tuning = {
      commitPeriodMs: settings.commitPeriodMs,
      maxUncommitted: settings.maxUncommitted ?? Number.POSITIVE_INFINITY,
      fetchBytes: settings.kafkaBufferBytes ?? DEFAULT_FETCH_BYTES,
      instances: settings.parallelism,
      rowsPerWrite: settings.rowsPerWrite ?? ROWS_PER_WRITE,
      ...Object.fromEntries(
        Object.values(mechanismDeclarations).flatMap(({ key }) =>
          settings[key] === null ? [] : [[key, settings[key]]],
        ),
      ),
    }
    this.adapter = new Adapter({
      ...this.tuning,
      id: group,
      broker,
      group,
      member: 'trial',
      program: task.program,
      env: {
        NODE_OPTIONS: heapFlag(settings.processorMemoryBytes),
        ...(settings.rowWaitMs && { [ROW_WAIT_VARIABLE]: String(settings.rowWaitMs) }),
      },
      inputs: [{ via: 'stdin', topic }],
      outputs: [{ via: 'stdout', places, separator: task.separator, printsSeq: !task.canaryValues }],
      canary: task.canaryValues,
      restarts: 0,
      mayRenumber: true,
      async openWriter(place: Place): Promise<Writer> {
        const writer = await (await loadSink(place.kind)).writer(place)
        return flaky ? flakyWriter(writer, flaky, place.kind) : writer
      },
      onEvent: (): void => {
        if (this.adapter.session) this.resumedFrom ??= this.byPartition(({ ledger }) => ledger.committed)
        this.firstInstances ??= this.adapter.session?.instances
      },
    })
    this.clock = new ActivityClock(() => {
      const { session } = this.adapter
      return session && session.doneAtMs === undefined ? activityOf(session) : 'idle'
    })
  }

  get session(): Session {
    if (!this.adapter.session) throw new Error('the job has no partitions yet')
    return this.adapter.session
  }

  // The timer is ours to set, so there is no need to wait for it to come round.
  async reachPhase(phase: number): Promise<void> {
    const { adapter } = this
    const commitCanary = async (): Promise<void> => {
      await adapter.committer.commit()
      if (this.session.lanes.some(({ ledger }) => ledger.committed === 0))
        throw new Error(adapter.stall() ?? 'it is not settled')
    }
    await retry(commitCanary, { ms: 30_000, pauseMs: 2, failure: 'The canary was not committed' })
    adapter.committer.schedule(nowMs() + (1 - phase) * this.job.settings.commitPeriodMs)
  }

  progress(): JobProgress {
    const { adapter } = this
    const { failure, session, options } = adapter
    const isPlain = Object.entries(plainMechanisms).every(([key, plain]) => Object(options)[key] === plain)
    const { exitCode = null, outOfMemory = false } = failure instanceof ProcessDied ? failure : {}
    return {
      committed: this.byPartition(({ ledger }) => ledger.committed),
      read: this.byPartition(({ ledger }) => ledger.end),
      resumedFrom: this.resumedFrom,
      replayed: adapter.meter.replayed,
      gauges: session && gaugesOf(session, options),
      mechanisms: isPlain ? undefined : adapter.counts,
      hasRowsAside: session?.reflow && !session.reflow.areas.isEmpty,
      waits: this.clock.totals,
      ended: this.ended(),
      stall: adapter.stall(),
      failure: failure ? { message: messageOf(failure), exitCode, outOfMemory } : undefined,
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.clock[Symbol.dispose]()
    await this.adapter[Symbol.asyncDispose]()
  }

  private ended(): JobProgress['ended'] {
    const { lanes = [], doneAtMs } = this.adapter.session ?? {}
    const instances = this.firstInstances ?? []
    if (doneAtMs === undefined) return undefined
    return {
      rows: lanes.reduce((sum, { nextSeqs: [next = 0] }) => sum + next - (CANARY_SEQ + 1), 0),
      agoMs: nowMs() - doneAtMs,
      ranMs: doneAtMs - Math.min(doneAtMs, ...instances.map(({ startedAtMs }) => startedAtMs ?? doneAtMs)),
    }
  }

  private byPartition(offsetOf: (lane: Lane) => number): number[] {
    const offsets = new Array(this.job.settings.partitions).fill(0)
    for (const lane of this.adapter.session?.lanes ?? []) offsets[lane.partition] = offsetOf(lane)
    return offsets
  }
}
