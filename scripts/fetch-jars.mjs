// Fills the cache with every server's jars, with this machine's Maven, for tests that then have no network.
import { processors } from '../dist/processors/processors.js'
import { resolveJars } from '../dist/runtimes/jars.js'
import { storeServers } from '../dist/services/stores.js'

for (const { jars } of [...Object.values(storeServers), ...Object.values(processors).map(({ host }) => host)]) {
  if (jars) await resolveJars(jars, new AbortController().signal, () => {})
}
