import { isDeepStrictEqual } from 'node:util'
import { InputError } from '../model/errors.ts'
import type { Run, StoredRun } from '../model/run.ts'

/** Refuses to add trials to a stored run unless they would be comparable with those already in it. */
export function requireComparable({ directory, run: old, trials }: StoredRun, fresh: Omit<Run, 'plans'>): void {
  const refuse = (reason: string, advice = 'Start a new run instead.'): never => {
    throw new InputError(`The run in ${directory} cannot be resumed: ${reason}. ${advice}`)
  }
  // The reported RAM shifts a little with each kernel.
  const comparable = ({ machine }: Pick<Run, 'machine'>): object => ({
    ...machine,
    memoryBytes: Math.round(machine.memoryBytes / 2 ** 30),
  })
  if (!isDeepStrictEqual(comparable(old), comparable(fresh))) {
    refuse(`it ran on another machine (${old.machine.cpu}, ${old.machine.cores} cores, host ${old.machine.id})`)
  }
  if (old.runtime !== fresh.runtime) refuse(`it ran with runtime: ${old.runtime}, and this would be ${fresh.runtime}`)
  if (old.engine && fresh.engine && !isDeepStrictEqual(old.engine, fresh.engine))
    refuse('its Docker engine has changed')
  for (const [name, version] of Object.entries(fresh.versions)) {
    const before = old.versions[name] ?? version
    if (before !== version) refuse(`it ran with ${name} version ${before}, and this is ${version}`)
  }
  const useStored = 'To go on with its own scenario, give only --resume and --out.'
  if (old.input.digest !== fresh.input.digest)
    refuse(`its input (${old.input.description}) or model differs from this one`, useStored)
  for (const key of ['jit', 'warmUps', 'seed'] as const) {
    if (old.scenario[key] !== fresh.scenario[key]) refuse(`it ran with ${key}: ${old.scenario[key]}`, useStored)
  }
  if (!isDeepStrictEqual(old.scenario.attach, fresh.scenario.attach))
    refuse('it was attached to other clusters', useStored)
  const points = new Set(fresh.scenario.points.map(({ id }) => id))
  const orphan = trials.find(({ point }) => !points.has(point))
  if (!orphan) return
  const dropped = Object.entries(orphan.settings).filter(([key, value]) =>
    fresh.scenario.points.every(({ settings }) => (settings[key as keyof typeof settings] ?? null) !== value),
  )
  const what = dropped.map(([key, value]) => `${key} ${value}`).join(', ') || `point ${orphan.point}`
  refuse(`it has trials with ${what}, which this scenario leaves out`, useStored)
}
