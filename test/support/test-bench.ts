import { join } from 'node:path'
import { prepareInput } from '../../src/inputs/prepare-input.ts'
import { defaultSettings } from '../../src/model/settings.ts'
import { Bench } from '../../src/trial/bench.ts'
import { Rig } from '../../src/trial/rig.ts'
import { openCowWorkload } from '../../src/workloads/cows/workload.ts'
import { plan } from './program-scenario.ts'
import { freshName, never, openTestServers } from './test-servers.ts'

export const herd = (cows, seconds) => openCowWorkload({ herd: { cows, seconds, seed: 1 } }, never)

export function prepare(workload, directory, layout = {}) {
  const preparation = {
    directory: join(directory, freshName('input')),
    withRecords: true,
    signal: never,
    onProgress() {},
  }
  return prepareInput(workload, { partitions: 1, samplesPerRecord: 1, ...layout }, preparation)
}

/** Runs single trials on real servers as child processes, with no warm-up. Call `close` in `afterAll`. */
export async function openTestBench({ patienceMs = 20_000 } = {}) {
  const servers = await openTestServers()
  const rig = new Rig(servers.pool, 'quick')
  const bench = new Bench({ rig, runId: 'test', warmUps: 0, report() {}, patienceMs })
  const settingsOf = (changes) => ({
    ...defaultSettings,
    sink: 'kafka',
    ...(changes.rate ? { load: 'paced' } : { durationMs: null }),
    ...changes,
  })
  return {
    ...servers,
    /** The processes that a trial with these settings will use. */
    stageFor: (changes = {}) => rig.stageFor(settingsOf(changes), never),
    /** `changes` are settings under their stored names. The sink is `kafka` unless they say otherwise. */
    async trial(workload, changes = {}, { commitPhase = 0.5, onEvent = undefined } = {}) {
      const settings = settingsOf(changes)
      const input = await prepare(workload, servers.directory, settings)
      const { result, detail, effective } = await bench.run({ settings, workload, input, commitPhase, onEvent }, never)
      return { ...result, detail, effective, input }
    },
    /** Runs the first point of a program's scenario. `beforeTrial` gets its folder once the reference has been made. */
    async programTrial(keys, files = {}, beforeTrial = () => {}) {
      const { points, directory } = await plan({ commitPeriod: '100ms', ...keys }, files)
      beforeTrial(directory)
      const { result, detail } = await bench.run({ ...points[0], commitPhase: 0.5 }, never)
      return { ...result, detail }
    },
  }
}
