import { randomBytes } from 'node:crypto'
import { RUN_FORMAT_VERSION, type Run } from '../model/run.ts'
import type { Runtime } from '../model/service.ts'
import type { Workload } from '../model/workload.ts'
import { rebasePaths } from '../scenario/input-paths.ts'
import type { LoadedScenario } from '../scenario/load-scenario.ts'
import type { Server } from '../services/server.ts'
import type { Attachment } from '../trial/attachment.ts'
import { kappabenchVersion, thisMachine } from './machine.ts'

interface Parts {
  workload: Pick<Workload, 'summary'>
  servers: readonly Server[]
  runtime: Pick<Runtime, 'name' | 'versions' | 'engine'>
  attachment: Attachment
}

/** What is known of a run before its points are planned. */
export function headerOf(
  { scenario, document }: LoadedScenario,
  directory: string,
  { workload, servers, runtime, attachment }: Parts,
): Omit<Run, 'plans'> {
  const serverVersions = servers.flatMap(({ name, version }) => (version ? [[name, version]] : []))
  return {
    formatVersion: RUN_FORMAT_VERSION,
    id: randomBytes(4).toString('hex'),
    startedAt: new Date().toISOString(),
    document: rebasePaths(document, '.', directory),
    scenario: rebasePaths(scenario, '.', directory),
    runtime: runtime.name,
    engine: runtime.engine,
    versions: {
      kappabench: kappabenchVersion(),
      node: process.versions.node,
      ...runtime.versions,
      ...Object.fromEntries(serverVersions),
      ...attachment.versions,
    },
    machine: thisMachine(),
    input: workload.summary,
    effective: {},
    servers: { ...attachment.records },
  }
}
