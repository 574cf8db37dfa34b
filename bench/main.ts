// `npm run bench` runs all of these, and `npm run bench -- source memory` only those named.
import { suggest } from '../dist/model/spelling.js'
import { thisMachine } from '../dist/sweep/machine.js'
import { benchCat } from './cat.ts'
import { benchCodec } from './codec.ts'
import { benchCommands } from './commands.ts'
import { benchCows, benchFitting } from './cows.ts'
import { benchFlow } from './flow.ts'
import { benchMonitor } from './monitor.ts'
import { benchSource } from './source.ts'
import { benchViews } from './views.ts'
import { benchHerd, benchMemory, benchOverhead, benchPaced, benchProcessors } from './whole-runs.ts'

const benchmarks: Record<string, () => Promise<void>> = {
  codec: benchCodec,
  source: benchSource,
  cat: benchCat,
  flow: benchFlow,
  overhead: benchOverhead,
  memory: benchMemory,
  processors: benchProcessors,
  paced: benchPaced,
  herd: benchHerd,
  classify: benchCows,
  fitting: benchFitting,
  monitor: benchMonitor,
  commands: benchCommands,
  views: benchViews,
}

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(benchmarks)
const unknown = names.find((name) => !(name in benchmarks))
if (unknown) {
  console.error(`"${unknown}" is not a benchmark. ${suggest(unknown, Object.keys(benchmarks))}`)
  process.exit(2)
}
const { cpu, cores } = thisMachine()
console.log(
  `${cpu}, ${cores} cores, Node ${process.versions.node}. Figures mean little unless nothing else is running.`,
)
for (const name of names) {
  console.log(`\n== ${name}`)
  await benchmarks[name]?.()
}
