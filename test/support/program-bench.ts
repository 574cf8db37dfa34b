import { Bench } from '../../src/trial/bench.ts'
import { Rig } from '../../src/trial/rig.ts'
import { never, plan } from './program-scenario.ts'
import { openTestServers } from './test-servers.ts'

/** Runs the first point of a program's scenario on real servers as child processes. Call `close` in `afterAll`. */
export async function openProgramBench() {
  const servers = await openTestServers()
  const bench = new Bench({ rig: new Rig(servers.pool, 'quick'), runId: 'program', warmUps: 0, report() {} })
  return {
    close: servers.close,
    /** `beforeTrial` gets the scenario's folder once the reference has been made. */
    async trial(keys, files = {}, beforeTrial = () => {}) {
      const { points, directory } = await plan({ commitPeriod: '100ms', ...keys }, files)
      beforeTrial(directory)
      const { result, detail } = await bench.run({ ...points[0], commitPhase: 0.5 }, never)
      return { ...result, detail }
    },
  }
}
