import { secretNamesOf } from '../model/attach.ts'
import { addressOf } from '../model/endpoint.ts'
import type { Scenario } from '../model/scenario.ts'
import type { Settings } from '../model/settings.ts'
import { processors } from '../processors/processors.ts'
import type { RuntimeNeeds } from '../runtimes/runtime-needs.ts'
import { kafkaServer } from '../services/kafka/server.ts'
import { type Demand, needsOf } from '../services/needs.ts'
import { serversFor } from '../trial/rig.ts'

/** All that a scenario will ask of its runtime. */
export function scenarioNeeds({ points, workload, attach }: Scenario): RuntimeNeeds {
  const commands = points.flatMap(({ settings }) => (settings.command ? [JSON.parse(settings.command)] : []))
  const programs = (commands.length > 0 ? commands : [workload?.command ?? []]).flatMap((words) => words.slice(0, 1))
  return {
    ...needsOf(points.flatMap(({ settings }) => demandsOf(settings))),
    paths: typeof workload?.directory === 'string' ? [workload.directory] : [],
    programs: [...new Set<string>(programs)],
    variables: secretNamesOf(attach),
    hosts: Object.values(attach).flatMap(({ address }) => address.map((text) => addressOf(text).host)),
  }
}

function demandsOf(settings: Settings): Demand[] {
  const cpus = (millicores: number | null): number | undefined => (millicores ? millicores / 1000 : undefined)
  return serversFor(settings).map((server) => {
    if (server === kafkaServer)
      return {
        server,
        nodes: settings.brokers,
        memoryBytes: settings.brokerMemoryBytes,
        cpus: cpus(settings.brokerMillicores),
      }
    if (server !== processors[settings.processor].host) return { server }
    return { server, memoryBytes: settings.processorMemoryBytes, cpus: cpus(settings.processorMillicores) }
  })
}
