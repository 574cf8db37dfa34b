import type { Address } from '../../model/endpoint.ts'
import { type Cell, masterMessages } from './protocol.ts'

/** From `start` up to, and not including, `stop`. An empty `stop` is the table's end. */
export interface KeyRange {
  start: Buffer
  stop: Buffer
}

export interface Region extends KeyRange {
  name: Buffer
  server: Address
}

export const WHOLE_TABLE: KeyRange = { start: Buffer.alloc(0), stop: Buffer.alloc(0) }
const PROTOBUF_MARK = 'PBUF'

export function metaRegion(server: Address): Region {
  return { ...WHOLE_TABLE, name: Buffer.from('hbase:meta,,1'), server }
}

/**
 * The rows of hbase:meta that list one table's regions. It sorts by table name first, and no name has a space, so this
 * range leaves out `run10` when it is asked for `run1`. The package's own range takes both.
 */
export function metaRangeOf(table: string): KeyRange {
  return { start: Buffer.from(`${table},,`), stop: Buffer.from(`${table} ,,`) }
}

/** Nothing, for a region that has no server yet or has been split. */
export function regionsInMetaRow(cells: readonly Cell[]): Region[] {
  const cellNamed = (name: string): Cell | undefined => cells.find((cell) => String(cell.qualifier.toBuffer()) === name)
  const [info, server] = [cellNamed('regioninfo'), cellNamed('server')]
  if (!info || !server) return []
  const encoded = info.value.toBuffer().subarray(PROTOBUF_MARK.length)
  const { startKey, endKey, offline } = masterMessages.RegionInfo.decode(encoded)
  if (offline) return []
  const [host = '', port] = String(server.value.toBuffer()).split(':')
  const range = { start: startKey.toBuffer(), stop: endKey.toBuffer() }
  return [{ ...range, name: info.row.toBuffer(), server: { host, port: Number(port) } }]
}

export function holds({ start, stop }: KeyRange, key: Buffer): boolean {
  return key.compare(start) >= 0 && (stop.length === 0 || key.compare(stop) < 0)
}

export function specifierOf({ name }: Region): object {
  return { type: 'REGION_NAME', value: name }
}
