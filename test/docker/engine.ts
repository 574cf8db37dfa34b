import { execFileSync } from 'node:child_process'
import { hostname } from 'node:os'
import { openRuntime } from '../../src/runtimes/open-runtime.ts'
import { never } from '../support/test-servers.ts'

export const docker = (...args) => execFileSync('docker', args, { encoding: 'utf8', stdio: 'pipe' }).trim()

/** The ids of the containers that a harness made, running or not. */
export const containersOf = (pid) =>
  docker('ps', '--all', '--quiet', '--filter', `label=kappabench.owner=${pid}@${hostname()}`)
    .split('\n')
    .filter(Boolean)

export const inspect = (ids) => JSON.parse(docker('inspect', ...ids))

export const noNeeds = { java: false, ports: 0, memoryBytes: 0, cpus: null }
export const openDocker = (needs = {}) =>
  openRuntime('docker', { ...noNeeds, ...needs }, { signal: never, report() {} })

/** With this, neither the host's Java nor its Maven can run. */
export const NO_JAVA = { JAVA_HOME: '/nowhere' }
