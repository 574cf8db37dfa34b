import { InputError } from '../model/errors.ts'
import type { Axis, Scenario } from '../model/scenario.ts'
import { checkDocument } from '../model/yaml-document.ts'
import { attachRefusal, defaultsWith } from './attach-refusal.ts'
import { at, type Draft, type Written } from './draft.ts'
import { generalSchema } from './general-keys.ts'
import { scheduledLoadsOf } from './load-kind.ts'
import { pointsOf } from './points.ts'
import { resolveReportRequest } from './report-request.ts'
import { emptyAxis, readSetting } from './setting-values.ts'

/** Reads every value of a draft, and lists its points. */
export function resolveDraft(draft: Draft): Scenario {
  const general = checkDocument({ value: draft.general, where: draft.whereIs }, generalSchema)
  const { name, description, input, model, workload, output, attach, repeats, seed, warmUps, runtime, jit } = general
  const sweeps = draft.sweeps.map((sweep) => [...sweep].map(([setting, values]) => axisOf(setting, values)))
  const fixed = defaultsWith(attach)
  // A native setting that one sweep varies is left at the server's own value in the others.
  for (const { key } of sweeps.flat()) Object.assign(fixed, { [key]: fixed[key] ?? null })
  for (const [setting, written] of draft.fixed) {
    const { key, values } = axisOf(setting, [written])
    Object.assign(fixed, { [key]: values[0]?.value })
  }
  const loads = scheduledLoadsOf(draft)
  if (loads.every((load) => load === loads[0])) fixed.load = loads[0] ?? fixed.load
  const scenario = {
    name: String(name),
    description,
    input: model ? { ...input, model } : input,
    ...(workload && { workload }),
    ...(output && { output }),
    attach,
    repeats,
    seed,
    warmUps,
    runtime,
    jit,
    fixed,
    sweeps,
    points: at(draft.whereIs(['sweep']), () => pointsOf(fixed, sweeps, loads)),
  }
  const refuse = (path: (string | number)[], message: string): never => {
    throw new InputError(`${draft.whereIs(path)} ${message}`)
  }
  const refusal = attachRefusal(scenario)
  if (refusal) refuse(refusal.path, refusal.message)
  return { ...scenario, report: resolveReportRequest(general, scenario, refuse) }
}

function axisOf(name: string, written: readonly Written[]): Axis {
  const axis = emptyAxis(name)
  for (const { value, where } of written) {
    const read = at(`${where} ${name}:`, () => readSetting(name, value))
    const twin = axis.values.find((earlier) => earlier.value === read.value)
    if (twin)
      throw new InputError(`${where} ${name}: ${read.label} is the same as ${twin.label}, which is already listed.`)
    axis.values.push(read)
  }
  return axis
}
