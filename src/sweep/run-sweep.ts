import { randomBytes } from 'node:crypto'
import { setMaxListeners } from 'node:events'
import { join } from 'node:path'
import { InputError } from '../model/errors.ts'
import type { Run, StoredRun } from '../model/run.ts'
import type { Point } from '../model/scenario.ts'
import { nowMs } from '../model/time.ts'
import { createRunFolder, holdsRun, requireEmptyFolder } from '../results/run-folders.ts'
import { openForTrials, readRun, writeRun } from '../results/run-store.ts'
import { createWorkDirectory } from '../runtimes/cache.ts'
import { chooseRuntime, openRuntime } from '../runtimes/open-runtime.ts'
import { tryLock } from '../runtimes/pid-lock.ts'
import { clusterSkipReason } from '../scenario/attach-refusal.ts'
import type { LoadedScenario } from '../scenario/load-scenario.ts'
import { ServerPool } from '../services/server-pool.ts'
import { Attachment } from '../trial/attachment.ts'
import { Bench } from '../trial/bench.ts'
import { Rig, serversFor } from '../trial/rig.ts'
import { openWorkloadOf } from '../workloads/workloads.ts'
import { bytesNeeded, requireSpace } from './disk-space.ts'
import { estimateMs, remainingMs } from './estimate.ts'
import type { RunEvent } from './events.ts'
import { endsItsSpec, missingTrials } from './order.ts'
import { isRunnable, type PlannedPoint, Planner } from './plan.ts'
import { preparationsOf } from './preparation.ts'
import { requireComparable } from './resume.ts'
import { headerOf } from './run-header.ts'
import { scenarioNeeds } from './scenario-needs.ts'
import { TrialRunner } from './trial-runner.ts'

const LOCK_NAME = '.lock'

export interface SweepOptions {
  directory: string
  /** Go on with the run in `directory`, if there is one. */
  resume: boolean
  /** Stop after the `planned` event, with nothing started or stored. */
  dryRun: boolean
  signal: AbortSignal
  onEvent: (event: RunEvent) => void
}

/** Checks everything that can be checked, and then runs the missing trials, storing each as it ends. */
export async function runSweep(loaded: LoadedScenario, options: SweepOptions): Promise<void> {
  const { scenario } = loaded
  const { directory, resume, dryRun, signal, onEvent } = options
  setMaxListeners(0, signal)
  const report = (text: string): void => onEvent({ type: 'activity', text })
  const earlier = resume && holdsRun(directory) ? await readRun(directory) : undefined
  if (!earlier) await requireEmptyFolder(directory, [LOCK_NAME])
  await using attachment = await Attachment.open(scenario, signal)
  report('Checking the input')
  const workload = await openWorkloadOf(scenario, signal)
  const servers = [...new Set(scenario.points.flatMap(({ settings }) => serversFor(settings, scenario.attach)))]
  const needs = scenarioNeeds(scenario)
  await using runtime = dryRun ? undefined : await openRuntime(scenario.runtime, needs, { signal, report })
  const described = runtime ?? { name: await chooseRuntime(scenario.runtime, needs), versions: {}, engine: null }
  const header = headerOf(loaded, directory, { workload, servers, runtime: described, attachment })
  if (earlier) requireComparable(earlier, header)

  await using work = await createWorkDirectory()
  await requireSpace(work.path, bytesNeeded(scenario.points, workload.summary, scenario.attach))
  const planner = new Planner(workload, { workDirectory: work.path, withRecords: !dryRun, signal, report })
  const points = (await planner.planAll(scenario.points)).map((point) => {
    const skipped = clusterSkipReason(point.settings, scenario.attach)
    return skipped ? { ...point, plan: { ...point.plan, skipped } } : point
  })
  const skipped = points.flatMap((point) => (point.plan.skipped ? [{ point, reason: point.plan.skipped }] : []))
  const runnable = points.filter(isRunnable)
  if (runnable.length === 0) throw new InputError(`No point of this scenario can run. ${skipped[0]?.reason}`)
  const specs = missingTrials(scenario, runnable, earlier?.trials ?? [])
  const trials = preparationsOf(specs, scenario).map((preparation) => ({
    ...preparation.spec,
    estimateMs: estimateMs(preparation, scenario.warmUps),
    warmUpSamples: preparation.warmUps.map(({ load }) => load.samples),
  }))
  const estimates = trials.map(({ estimateMs }) => estimateMs)
  onEvent({
    type: 'planned',
    input: workload.summary,
    trials,
    finishedBefore: earlier?.trials.filter(endsItsSpec).length ?? 0,
    skipped,
  })
  if (!runtime) return

  for (const { jars } of servers) if (jars) await runtime.resolveJars(jars, signal, report)
  await createRunFolder(directory)
  await using _lock = await lockUnchanged(directory, earlier)
  const run: Run = { ...header, plans: Object.fromEntries(points.map(({ id, plan }) => [id, plan])) }
  if (earlier) {
    const { id, startedAt, versions, effective, servers } = earlier.run
    Object.assign(run, { id, startedAt, versions: { ...versions, ...run.versions }, effective, servers })
  }
  await writeRun(directory, run)
  await openForTrials(directory)
  onEvent({ type: 'stored', directory })

  await using pool = new ServerPool({
    runtime,
    workDirectory: work.path,
    logDirectory: join(directory, 'logs'),
    report,
  })
  // A resumed run must not reuse the names that a crashed one left behind.
  const runId = run.id + randomBytes(2).toString('hex')
  const bench = new Bench({ rig: new Rig(pool, scenario.jit, attachment), runId, warmUps: scenario.warmUps, report })
  const planProbe = async (point: Point): Promise<PlannedPoint> => {
    await requireSpace(work.path, bytesNeeded([point], workload.summary, scenario.attach))
    return planner.planProbe(point)
  }
  const runner = new TrialRunner({
    bench,
    run,
    directory,
    earlier: earlier?.trials ?? [],
    planProbe,
    signal,
    onEvent,
  })
  const beganMs = nowMs()
  for (const [index, spec] of specs.entries()) {
    onEvent({ type: 'trial-started', spec })
    const trial = await runner.run(spec)
    onEvent({ type: 'trial-finished', trial, remainingMs: remainingMs(estimates, index + 1, nowMs() - beganMs) })
  }
}

/** Another run may have begun or ended in the folder while this one was planned. */
async function lockUnchanged(directory: string, earlier: StoredRun | undefined): Promise<AsyncDisposable> {
  const lock = await tryLock(join(directory, LOCK_NAME))
  const now = lock && holdsRun(directory) ? await readRun(directory) : undefined
  if (lock && now?.trials.length === earlier?.trials.length) return lock
  await lock?.[Symbol.asyncDispose]()
  throw new InputError(`Another run is writing to ${directory}.`)
}
