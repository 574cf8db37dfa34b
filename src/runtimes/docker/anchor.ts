import { packageFile } from '../../model/package-file.ts'
import type { Usage } from '../../model/service.ts'
import { ControlChannel } from '../control-channel.ts'
import type { ContainerSpec } from './configured-container.ts'
import type { Container, Containers } from './containers.ts'
import { deathOf, follow } from './running-container.ts'

const NAME = 'The anchor container'

/** What the anchor's process does on request. It sees every container's processes, which the host may not. */
export interface AnchorMethods {
  /** Of the image's tools. One that is missing is left out. */
  versions(): Promise<Record<string, string>>
  /** Those of these programs that the image cannot run. */
  missing(programs: readonly string[]): Promise<string[]>
  usage(containerId: string): Promise<Usage>
  compilerSeconds(containerId: string): Promise<number>
}

export interface Anchor {
  channel: ControlChannel<AnchorMethods>
  /** Starts a container that dies with the anchor, and has its network unless it names another. */
  start(spec: ContainerSpec): Promise<Container>
}

/** Starts the container that publishes the run's ports, so that every server is at 127.0.0.1 for everyone. */
export async function startAnchor(
  containers: Containers,
  { mounts, ports }: Pick<ContainerSpec, 'mounts' | 'ports'>,
): Promise<Anchor> {
  // The shell stays as process 1, to reap the orphans of every container.
  const command = ['/bin/sh', '-c', 'node "$0"; exit', packageFile('dist/runtimes/docker/anchor-main.js')]
  const { id, stdin, stdout, stderr, ended } = await containers.start({ name: 'anchor', command, mounts, ports })
  const death = new AbortController()
  void Promise.all([ended, follow([stderr])]).then(([ending, log]) => death.abort(deathOf(NAME, ending, log)))
  const shared = `container:${id}`
  return {
    channel: new ControlChannel(NAME, { control: { input: stdin, output: stdout }, died: death.signal }),
    start: (spec: ContainerSpec): Promise<Container> =>
      containers.start({ network: shared, ...spec, processes: shared, mounts: [...mounts, ...spec.mounts] }),
  }
}
