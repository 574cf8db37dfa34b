import { InputError } from '../model/errors.ts'
import type { Runtime, RuntimeChoice, RuntimeName } from '../model/service.ts'
import { requireJava } from './java-tools.ts'
import { processRuntime } from './process-runtime.ts'
import type { Opening, RuntimeNeeds } from './runtime-needs.ts'

/** Says which runtime would run, or why none can. Starts nothing. */
export async function chooseRuntime(choice: RuntimeChoice, needs: RuntimeNeeds): Promise<RuntimeName> {
  if (choice === 'docker') throw new InputError('No Docker engine answers.')
  if (needs.cpus !== null) throw new InputError('A limit on CPUs needs runtime: docker.')
  return 'process'
}

export async function openRuntime(choice: RuntimeChoice, needs: RuntimeNeeds, _opening: Opening): Promise<Runtime> {
  await chooseRuntime(choice, needs)
  return { ...processRuntime, versions: needs.java ? { java: await requireJava() } : {} }
}
