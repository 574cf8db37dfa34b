import { lookup } from 'node:dns/promises'
import { InputError } from '../model/errors.ts'
import type { Runtime, RuntimeChoice, RuntimeName } from '../model/service.ts'
import { type Engine, findEngine, NO_ENGINE, requireRoom } from './docker/engine.ts'
import { requireJava } from './java-tools.ts'
import { processRuntime } from './process-runtime.ts'
import type { Opening, RuntimeNeeds } from './runtime-needs.ts'

/** Says which runtime would run, or why none can. Starts nothing. */
export async function chooseRuntime(choice: RuntimeChoice, needs: RuntimeNeeds): Promise<RuntimeName> {
  return (await engineFor(choice, needs)) ? 'docker' : 'process'
}

export async function openRuntime(choice: RuntimeChoice, needs: RuntimeNeeds, opening: Opening): Promise<Runtime> {
  const engine = await engineFor(choice, needs)
  if (engine) return (await import('./docker/open-docker.ts')).openDocker(engine, needs, opening)
  return { ...processRuntime, versions: needs.java ? { java: await requireJava() } : {} }
}

async function engineFor(choice: RuntimeChoice, needs: RuntimeNeeds): Promise<Engine | undefined> {
  const obstacle = choice === 'process' ? 'This scenario has runtime: process.' : await unreachable(needs.hosts ?? [])
  const engine = obstacle ? undefined : await findEngine()
  if (engine) requireRoom(engine, needs)
  else if (choice === 'docker') throw new InputError(`${obstacle ?? NO_ENGINE} Or use runtime: process.`)
  else if (needs.cpus !== null) throw new InputError(`A limit on CPUs needs runtime: docker. ${obstacle ?? NO_ENGINE}`)
  return engine
}

async function unreachable(hosts: readonly string[]): Promise<string | undefined> {
  for (const host of hosts) {
    const { address } = await lookup(host).catch(() => ({ address: '' }))
    if (/^(127\.|::1$|0\.0\.0\.0$)/.test(address))
      return `A container cannot reach ${host}, which is this machine's loopback. Attach to another address.`
  }
  return undefined
}
