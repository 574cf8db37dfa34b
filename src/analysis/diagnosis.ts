import { LEAST_GROWTH } from '../model/search.ts'
import type { Role, Trial } from '../model/trial.ts'
import { type Activity, activities, type Waits } from '../model/waits.ts'
import { roles } from './usage.ts'
import { counted, formatShare } from './wording.ts'

export type BottleneckKind = Role | 'commit limit' | 'cores' | 'unclear' | 'none'

export interface Bottleneck {
  kind: BottleneckKind
  evidence: string
}

/** The share of a trial that one cause must explain. */
const DOMINANT = 0.5
const MACHINE_FULL = 0.9
/** A process that used less of a core than this was asleep, so more cores would not have helped it. */
const AWAKE_CORES = 0.125
const BUSY_CORES = 0.7
/** One that got this much was not kept from its core. */
const WHOLE_CORE = 0.9

/** One trial's bottleneck. With `cores` null it names the slowest stage, even if that was short of a core. */
export function diagnose(trial: Trial, cores: number | null): Bottleneck {
  const { waits, warnings } = trial
  if (!waits) return { kind: 'unclear', evidence: 'The trial has no record of its waits.' }
  // A slow store slows the observer's looks, which makes even a long trial read as short.
  if (warnings.includes('too-short') && !warnings.includes('limited-by-observer'))
    return { kind: 'unclear', evidence: 'The trial was too short to tell.' }
  if (waits.processorMs === null && !keepsUp(trial)) {
    return { kind: 'unclear', evidence: 'The processor gave no account of its waits.' }
  }
  const stage = slowestStage(trial, waits)
  return cores === null ? stage : weighCores(stage, trial, waits, cores)
}

function coresUsed({ cpuSeconds }: Trial, { elapsedMs }: Waits, role: Role): number {
  return (1000 * (cpuSeconds[role] ?? 0)) / elapsedMs
}

/** A stage may be slow only because it cannot get a core. */
function weighCores(found: Bottleneck, trial: Trial, waits: Waits, cores: number): Bottleneck {
  if (found.kind === 'none' || found.kind === 'commit limit') return found
  const coresOf = (role: Role): number => coresUsed(trial, waits, role)
  const { machineBusy } = waits
  const pipeline = roles.reduce((sum, one) => sum + coresOf(one), 0)
  const role = roles.find((one) => one === found.kind)
  // Where no stage stands out, it is the whole pipeline that must have been at work.
  const used = role ? coresOf(role) : pipeline
  const isMetered = role && trial.cpuSeconds[role] !== null
  const evidence = isMetered ? `${found.evidence} The ${role} used ${used.toFixed(2)} cores.` : found.evidence
  const isCrowdedOut = pipeline < DOMINANT * cores
  if ((machineBusy ?? 0) < MACHINE_FULL || (role && used >= WHOLE_CORE && isCrowdedOut)) return { ...found, evidence }
  if (used < AWAKE_CORES) {
    const doubt = isCrowdedOut ? ' Other programs kept the machine full, and may be the real cause.' : ''
    return { ...found, evidence: evidence + doubt }
  }
  const machine = `The machine was ${formatShare(machineBusy ?? 0)} busy, and the pipeline got ${pipeline.toFixed(2)}`
  return { kind: 'cores', evidence: `${machine} of its ${counted(cores, 'core')}. ${evidence}` }
}

/** A slow stage holds up all those before it, so the search goes from the last stage back. */
function slowestStage(trial: Trial, waits: Waits): Bottleneck {
  const { warnings } = trial
  const { elapsedMs, processorMs, sourceBlockedMs } = waits
  const shareOf = (...chosen: Activity[]): number =>
    Math.min(1, chosen.reduce((sum, one) => sum + (processorMs?.[one] ?? 0), 0) / elapsedMs)
  const during = (...chosen: Activity[]): string => `for ${formatShare(shareOf(...chosen))} of the time`
  const isSourceLate = warnings.includes('limited-by-source')
  const isObserverLate = warnings.includes('limited-by-observer')

  if (!isObserverLate && keepsUp(trial) && shareOf('limit', 'sinkFull') < DOMINANT / 2) {
    return { kind: 'none', evidence: 'It keeps up: its backlog did not grow.' }
  }
  if (shareOf('sinkFull') >= DOMINANT) {
    return { kind: 'sink', evidence: `The queue of writes was full ${during('sinkFull')}.` }
  }
  if (shareOf('working') >= DOMINANT) {
    return { kind: 'processor', evidence: `The processor had records in hand ${during('working')}.` }
  }
  if (shareOf('limit') >= DOMINANT) {
    return { kind: 'commit limit', evidence: `The processor waited at its uncommitted limit ${during('limit')}.` }
  }
  if (shareOf('fetching') >= DOMINANT) {
    // A consumer decodes records inside its poll, which looks like waiting. A true wait takes little CPU.
    const [own, brokers] = [coresUsed(trial, waits, 'processor'), coresUsed(trial, waits, 'broker')]
    if (own > brokers && own >= ((waits.machineBusy ?? 0) >= MACHINE_FULL ? AWAKE_CORES : BUSY_CORES)) {
      return { kind: 'processor', evidence: `The processor was reading from Kafka ${during('fetching')}.` }
    }
    return { kind: 'broker', evidence: `The processor waited for records that Kafka held ${during('fetching')}.` }
  }
  if (isSourceLate) {
    const blocked = Math.min(1, sourceBlockedMs / elapsedMs)
    const acknowledgements = `waited for Kafka's acknowledgements for ${formatShare(blocked)} of the time`
    return blocked >= DOMINANT
      ? { kind: 'broker', evidence: `The source ${acknowledgements}.` }
      : { kind: 'source', evidence: `Rows were stored as fast as the source sent records, and it ${acknowledgements}.` }
  }
  if (shareOf('sinkFull', 'writing') >= DOMINANT) {
    return { kind: 'sink', evidence: `The processor waited only for writes ${during('sinkFull', 'writing')}.` }
  }
  if (isObserverLate && shareOf('idle') >= DOMINANT) {
    return { kind: 'observer', evidence: `The observer fell behind, while the processor idled ${during('idle')}.` }
  }
  if (trial.settings.load === 'backlog' && trial.settings.sink.includes('druid') && shareOf('idle') >= DOMINANT) {
    return { kind: 'sink', evidence: `Every row was written, and Druid had yet to show some, ${during('idle')}.` }
  }
  const parts = activities.map((one) => `${one} ${formatShare(shareOf(one))}`)
  return { kind: 'unclear', evidence: `No cause explains half of the processor's time: ${parts.join(', ')}.` }
}

/** Only a paced trial can. */
export function keepsUp({ backlogGrowth, warnings }: Trial): boolean {
  return (backlogGrowth ?? 1) <= LEAST_GROWTH && !warnings.includes('limited-by-source')
}
