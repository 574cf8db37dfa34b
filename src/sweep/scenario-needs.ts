import { hostsOf, secretNamesOf } from '../model/attach.ts'
import type { Scenario } from '../model/scenario.ts'
import type { RuntimeNeeds } from '../runtimes/runtime-needs.ts'
import { needsOf } from '../services/needs.ts'
import { demandsOf } from '../trial/rig.ts'

/** All that a scenario will ask of its runtime. */
export function scenarioNeeds({ points, workload, attach }: Scenario): RuntimeNeeds {
  const commands = points.flatMap(({ settings }) => (settings.command ? [JSON.parse(settings.command)] : []))
  const programs = (commands.length > 0 ? commands : [workload?.command ?? []]).flatMap((words) => words.slice(0, 1))
  return {
    ...needsOf(points.flatMap(({ settings }) => demandsOf(settings, attach))),
    paths: typeof workload?.directory === 'string' ? [workload.directory] : [],
    programs: [...new Set<string>(programs)],
    variables: secretNamesOf(attach),
    hosts: hostsOf(attach),
  }
}
