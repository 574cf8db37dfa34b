import { statfs } from 'node:fs/promises'
import { cpus, networkInterfaces } from 'node:os'
import system from 'systeminformation'
import { nowMs } from '../model/time.ts'
import type { MonitorEvent } from '../workloads/monitoring/event.ts'

export const metricNames = ['cpu', 'memory', 'disk', 'network'] as const
export type MetricName = (typeof metricNames)[number]

export type Reading = Pick<MonitorEvent, 'metric' | 'unit' | 'value'>
/** A rate covers the time since the last call, so its first call gives nothing. */
export type Gauge = () => Promise<Reading[]>

function percent(metric: string, part: number, whole: number): Reading[] {
  return whole > 0 && part >= 0 ? [{ metric, unit: '%', value: Math.round((1000 * part) / whole) / 10 }] : []
}

function cpuGauge(): Gauge {
  let last: { busy: number; idle: number } | undefined
  return async () => {
    const before = last
    last = { busy: 0, idle: 0 }
    for (const { times } of cpus()) {
      last.busy += times.user + times.nice + times.sys + times.irq
      last.idle += times.idle
    }
    if (!before) return []
    const busy = last.busy - before.busy
    return percent('cpu', busy, busy + Math.max(0, last.idle - before.idle))
  }
}

/** Caches that the system would give up count as free. */
async function readMemory(): Promise<Reading[]> {
  const { total, available } = await system.mem()
  return percent('memory', total - available, total)
}

/** As df has it: the blocks that are kept for root count as neither used nor free. */
async function readDisk(path: string): Promise<Reading[]> {
  const { blocks, bfree, bavail } = await statfs(path)
  return percent('disk', blocks - bfree, blocks - bfree + bavail)
}

/** Over every interface with an address, but the loopback. */
function networkGauge(): Gauge {
  let last = new Map<string, { rx_bytes: number; tx_bytes: number }>()
  let lastMs = 0
  return async () => {
    const outer = Object.entries(networkInterfaces()).filter(([, list]) => list?.some(({ internal }) => !internal))
    if (outer.length === 0) return []
    const all = await system.networkStats(outer.map(([name]) => name).join())
    // The library gives zeros for what it could not read. The next reading would then look like a flood.
    const counters = all.filter(({ rx_bytes, tx_bytes }) => rx_bytes + tx_bytes > 0)
    const [before, seconds] = [last, (nowMs() - lastMs) / 1000]
    last = new Map(counters.map((counter) => [counter.iface, counter]))
    lastMs = nowMs()
    if (before.size === 0 || last.size === 0) return []
    const rate = (metric: string, field: 'rx_bytes' | 'tx_bytes'): Reading => {
      // An interface may be new, or have been reset.
      const moved = counters.map((now) => Math.max(0, now[field] - (before.get(now.iface) ?? now)[field]))
      return { metric, unit: 'B/s', value: Math.round(moved.reduce((sum, bytes) => sum + bytes, 0) / seconds) }
    }
    return [rate('network-in', 'rx_bytes'), rate('network-out', 'tx_bytes')]
  }
}

export function gaugeOf(name: MetricName, diskPath: string): Gauge {
  return { cpu: cpuGauge(), memory: readMemory, disk: () => readDisk(diskPath), network: networkGauge() }[name]
}
