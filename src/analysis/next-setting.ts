import type { Settings } from '../model/settings.ts'
import type { BottleneckKind } from './diagnosis.ts'

const USUAL_BUFFER_BYTES = 1e6

/** What to try against a bottleneck. A `key=value` can follow `--set` as it stands. */
export function nextSetting(kind: BottleneckKind, settings: Settings, canPackRecords: boolean): string {
  const { partitions, parallelism, samplesPerRecord, maxUncommitted, commitPeriodMs, load, rate } = settings
  const moreTasks = `parallelism=${2 * parallelism}${partitions < 2 * parallelism ? ` with partitions=${2 * parallelism}` : ''}`
  const largerRecords = canPackRecords ? `samplesPerRecord=${10 * samplesPerRecord}` : undefined
  // Each request has its cost in every stage, so whichever is named, small buffers are the first thing to change.
  const hasSmallBuffers = (settings.kafkaBufferBytes ?? USUAL_BUFFER_BYTES) < USUAL_BUFFER_BYTES / 4
  if (hasSmallBuffers && ['source', 'broker', 'processor', 'cores'].includes(kind)) return 'kafkaBuffer=1MB'
  switch (kind) {
    case 'source':
      return load === 'replay'
        ? 'load=backlog, which leaves the source out of the time'
        : (largerRecords ?? 'A lower rate')
    case 'broker':
      return `compression=${settings.compression === 'none' ? 'lz4' : 'none'}, or partitions=${2 * partitions}; check its quotas`
    case 'commit limit':
      return `maxUncommitted=${10 * (maxUncommitted ?? 1)}, or commitPeriod=${Math.max(10, Math.round(commitPeriodMs / 2))}ms`
    case 'processor':
      return moreTasks
    case 'sink':
      return settings.sink === 'kafka'
        ? `partitions=${2 * partitions}`
        : 'sink=kafka shows what a faster store could gain'
    case 'observer':
      return partitions > 1 ? `partitions=${Math.floor(partitions / 2)}` : 'A lower rate, or fewer stores'
    case 'cores':
      return `More cores or a quieter machine${largerRecords ? `, or ${largerRecords}` : ''}`
    case 'none':
      return `rate=${2 * (rate ?? 0)}, or a search for the highest rate`
    case 'unclear':
      return load === 'replay' ? 'load=backlog, with a longer input' : 'Longer trials'
  }
}
