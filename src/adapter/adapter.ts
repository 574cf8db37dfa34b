import { Fetcher } from '../kafka/fetcher.ts'
import { type Assignment, GroupMember } from '../kafka/group-member.ts'
import { GIVE_UP_MS } from '../kafka/topic-links.ts'
import type { AdapterState, AdapterStatistics } from '../model/adapter-status.ts'
import { reflowTopicsOf } from '../model/copied-row.ts'
import { messageOf, ProcessDied } from '../model/errors.ts'
import { nowMs, retry, sleep, unlessAborted, within } from '../model/time.ts'
import type { Mechanisms } from '../model/trial.ts'
import { checkOptions } from './check-options.ts'
import { noteOf } from './commit-note.ts'
import { Committer } from './committer.ts'
import { stallOf } from './diagnosis.ts'
import { launchOf } from './launch.ts'
import { Meter } from './meter.ts'
import { OpenOutputs } from './open-outputs.ts'
import { type AdapterOptions, type TunedOptions, tuned } from './options.ts'
import { RestartPolicy } from './restart-policy.ts'
import { type AdapterContext, Session } from './session.ts'
import { openWorkFolder } from './work-folder.ts'

const WIND_DOWN_MS = 3000
// What the old instances have not answered by then is quicker done by the new ones.
const SWITCH_OVER_MS = 200
const GROUP_POLL_MS = 200

export type AdapterEnding = Extract<AdapterState, 'finished' | 'stopped' | 'failed'>

/** Runs a program over topics as a member of a consumer group, through its crashes and the group's rebalances. */
export class Adapter implements AsyncDisposable {
  state: AdapterState = 'starting'
  /** Why it failed. */
  failure: unknown
  /** Resolves once nothing of it is left. It never rejects. */
  readonly done: Promise<AdapterEnding>
  /** The latest share's work. */
  session: Session | undefined
  readonly meter: Meter
  readonly committer: Committer
  readonly counts: Mechanisms = { signals: 0, copies: 0, replacements: 0 }
  readonly options: TunedOptions
  private readonly member: GroupMember
  private readonly outputs = new OpenOutputs()
  private readonly stopping = new AbortController()
  private isAbrupt = false
  private readonly policy: RestartPolicy

  /** Starts at once. Throws `InputError` if the options cannot work. */
  constructor(options: AdapterOptions) {
    checkOptions(options)
    this.options = tuned(options)
    const { broker, group, member, inputs, program, commitPeriodMs } = this.options
    // A partition's copies go to the member that reads it, since every topic is shared out alike.
    const areas = this.options.retry === 'reflow' ? reflowTopicsOf(group).slice(0, 2) : []
    this.member = new GroupMember(broker, group, [...inputs.map(({ topic }) => topic), ...areas], member)
    this.meter = new Meter(program.progress !== 'whole')
    this.committer = new Committer(commitPeriodMs)
    this.policy = new RestartPolicy(this.options)
    this.done = this.run().then(
      () => this.enter('finished'),
      (error) => {
        if (error === this.stopping.signal.reason) return this.enter('stopped')
        this.failure = error
        return this.enter('failed', error)
      },
    )
  }

  statistics(): AdapterStatistics {
    const lag = this.session?.pumps.reduce((sum, pump) => sum + pump.lag, 0) ?? Number.NaN
    const { state } = this
    const { restarts } = this.policy
    return {
      state,
      ...this.meter.figures(),
      lag: Number.isNaN(lag) ? null : lag,
      restarts,
      stall: this.stall() ?? null,
    }
  }

  stall(): string | undefined {
    const { outputs, member, committer, session, state } = this
    if (state === 'finished' || state === 'stopped' || state === 'failed') return undefined
    if (outputs.awaited) return `The adapter is waiting for ${outputs.awaited}.`
    if (member.obstacle) return `The adapter has yet to join its group: ${messageOf(member.obstacle)}`
    if (committer.error) return `The adapter's last commit failed: ${messageOf(committer.error)}`
    return session && state !== 'restarting' ? stallOf(session, this.meter, this.options.maxUncommitted) : undefined
  }

  /** Lets the program answer what it has for a moment, commits what is settled, and leaves the group. */
  async stop(): Promise<void> {
    this.stopping.abort()
    await this.done
  }

  /** Ends with no last commit. */
  async [Symbol.asyncDispose](): Promise<void> {
    this.isAbrupt = true
    await this.stop()
  }

  private get passesEndOn(): boolean {
    return this.options.inputs.every(({ until }) => until === undefined)
  }

  private enter<State extends AdapterState>(state: State, cause?: unknown): State {
    if (state === this.state) return state
    this.state = state
    const exitCode = cause instanceof ProcessDied ? { exitCode: cause.exitCode } : {}
    this.options.onEvent?.({ kind: 'state', state, ...(cause ? { reason: messageOf(cause) } : {}), ...exitCode })
    return state
  }

  private async run(): Promise<void> {
    const { options, meter, committer, outputs } = this
    const { signal } = this.stopping
    const launch = launchOf(options.program, { ...options.env, KAPPABENCH_ADAPTER_ID: options.id })
    await using folder = openWorkFolder()
    const context: AdapterContext = {
      options,
      launch,
      meter,
      folder: folder.path,
      outputs: outputs.all,
      reflowTopics: outputs.reflowTopics,
      counts: this.counts,
      instances: options.instances,
      presentEnds: new Map(),
      warn: (message: string) => options.onEvent?.({ kind: 'warning', message }),
      onGiven: () => this.enter('running'),
      onLog(piece: Buffer, tail: Buffer): void {
        meter.log = tail
        options.onStderr?.(piece)
      },
    }
    try {
      await outputs.open(options, signal)
      for (const { topic } of options.inputs.filter(({ until }) => until === 'present')) {
        await using fetcher = new Fetcher(options.broker, topic)
        context.presentEnds.set(topic, await fetcher.presentEnds(signal))
      }
      committer.schedule(nowMs() + options.commitPeriodMs)
      while (!(await this.serve(await this.member.join(signal), context))) signal.throwIfAborted()
      if (this.passesEndOn) await unlessAborted(outputs.end(options.group), signal)
    } finally {
      await this.endSession()
      committer[Symbol.dispose]()
      await Promise.all([this.member[Symbol.asyncDispose](), outputs[Symbol.asyncDispose]()])
    }
  }

  /** Works through one generation of the group. Gives true once the whole group has committed the end of its input. */
  private async serve(assignment: Assignment, context: AdapterContext): Promise<boolean> {
    const { revoked } = assignment
    const signal = AbortSignal.any([this.stopping.signal, revoked])
    let { commits } = assignment
    for (;;) {
      if (!this.session?.continues(commits)) await this.replaceSession(commits, context)
      const session = this.session as Session
      this.committer.target = { session, assignment }
      try {
        const instances = await unlessAborted(Promise.race([session.done, session.outgrown]), signal)
        if (!instances) {
          await this.finish(session, signal)
          return true
        }
        await this.switchOver(session, instances, context)
      } catch (error) {
        if (error instanceof ProcessDied) await this.pauseAfter(error)
        else if (!revoked.aborted || error !== revoked.reason) throw error
      }
      if (revoked.aborted) {
        await this.committer.commit()
        return false
      }
      // The last commit may have been stored though its answer was lost, so only Kafka knows where to start.
      const ask = (): Promise<typeof commits> => assignment.refresh()
      commits = await retry(ask, {
        ms: GIVE_UP_MS,
        failure: 'Kafka did not give the commits',
        signal: this.stopping.signal,
      })
    }
  }

  private async replaceSession(commits: Assignment['commits'], context: AdapterContext): Promise<void> {
    const isInterrupted = this.state === 'running' && this.committer.target && this.session?.hasUncommitted
    const message = 'The group has rebalanced, so records after the last commit are read again.'
    if (isInterrupted) this.options.onEvent?.({ kind: 'warning', message, replays: true })
    this.committer.target = undefined
    await this.session?.[Symbol.asyncDispose]()
    this.session = new Session(context, commits)
    if (this.state !== 'running') this.enter('ready')
  }

  /** The next session goes on from the last commit, so an open window is read again, whole, by one new instance. */
  private async switchOver(session: Session, instances: number, context: AdapterContext): Promise<void> {
    await this.endSession(SWITCH_OVER_MS)
    context.instances = instances
    this.counts.replacements++
    const message = `The program's instances go from ${session.instances.length} to ${instances}.`
    this.options.onEvent?.({ kind: 'warning', message, ...(session.hasUncommitted && { replays: true }) })
  }

  private async endSession(windDownMs = WIND_DOWN_MS): Promise<void> {
    const { session, committer } = this
    if (committer.target && !this.isAbrupt) {
      await session?.windDown(windDownMs)
      await within(committer.commit(), { ms: WIND_DOWN_MS, failure: 'The last commit was not made' }).catch(() => {})
    }
    committer.target = undefined
    await session?.[Symbol.asyncDispose]()
  }

  /** Throws the crash if it is one too many. */
  private async pauseAfter(crash: ProcessDied): Promise<void> {
    await this.endSession()
    const delayMs = this.policy.afterCrash(this.committer.commits)
    if (delayMs === undefined) throw crash
    this.enter('restarting', crash)
    await sleep(delayMs, this.stopping.signal)
  }

  /** A member that is done stays in the group, to take over from one that dies. */
  private async finish(session: Session, signal: AbortSignal): Promise<void> {
    const hasGroupEnded = async (): Promise<boolean> => {
      await this.committer.commit()
      if (this.committer.error) throw this.committer.error
      if (!this.passesEndOn) return true
      const commits = await this.member.allCommits()
      return this.options.inputs.every(({ topic, producers = 1 }) =>
        commits.every((commit) => commit.topic !== topic || noteOf(commit).ended.length >= producers),
      )
    }
    const deadline = { ms: GIVE_UP_MS, failure: 'The end of the input was not committed', signal }
    while (!(await retry(hasGroupEnded, deadline))) await sleep(GROUP_POLL_MS, signal)
    if (this.passesEndOn) for (const pump of session.pumps) await pump.reportLateRecords(signal)
  }
}
