import { nodeServer } from '../../services/node-server.ts'
import type { Processor } from '../processor.ts'

export const adapterProcessor: Processor = {
  host: { ...nodeServer('adapter', 'dist/processors/adapter/host.js'), onHost: false },
  jobSeconds: 0.2,
  samplesPerSecond: 500_000,
  waitsForCommit: false,
  warmUpFactor: 1,
}
