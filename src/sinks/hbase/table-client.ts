import type { Address, Endpoint } from '../../model/endpoint.ts'
import { retry } from '../../model/time.ts'
import { locate } from './locate.ts'
import { type Cell, Put } from './protocol.ts'
import { isFinal, Refusal } from './refusal.ts'
import { RegionConnection } from './region-connection.ts'
import { holds, type KeyRange, metaRangeOf, metaRegion, type Region, regionsInMetaRow, specifierOf } from './regions.ts'

export const DEFAULT_NAMESPACE = 'default'
const CALL_TIMEOUT_MS = 30_000
const PATIENCE_MS = 120_000
const PAGE_ROWS = 2000

/** What a scan brings back of each row. */
export type Detail = 'keys' | 'cells'

const scanOptions: Record<Detail, object> = {
  keys: { filter: { name: 'org.apache.hadoop.hbase.filter.KeyOnlyFilter', serializedFilter: Buffer.of(8, 0) } },
  // The package copies a response again for each packet of it.
  cells: { maxResultSize: 2 ** 20 },
}

export interface NewCell {
  key: Buffer
  family: string
  qualifier: Buffer
  value: Buffer
}

/** The server also cuts a page by size, so a short one need not be its region's last. */
interface Page {
  rows: Cell[][]
  isLast: boolean
}

function keyAfter(rows: readonly Cell[][]): Buffer {
  const lastKey = rows.at(-1)?.[0]?.row
  if (!lastKey) throw new Error('HBase gave an empty page in the middle of a scan.')
  return Buffer.concat([lastKey.toBuffer(), Buffer.of(0)])
}

/**
 * Reads and writes one table over the package's connections. It replaces the package's region cache, scanner and
 * retries, which lose rows and hide errors. docs/stores.md lists those faults.
 */
export class TableClient implements Disposable {
  private readonly connections = new Map<string, RegionConnection>()
  private readonly table: string
  private readonly disposal = new AbortController()
  private knownRegions: Promise<Region[]> | undefined

  constructor(
    private readonly endpoint: Endpoint,
    name: string,
  ) {
    const { namespace = DEFAULT_NAMESPACE } = endpoint
    this.table = namespace === DEFAULT_NAMESPACE ? name : `${namespace}:${name}`
  }

  /** Resolves once every cell is stored. A retry sends the same cells, which then replace themselves. */
  put(cells: readonly NewCell[], signal: AbortSignal): Promise<void> {
    return this.withRegions('take a write', signal, async (regions) => {
      const homes = cells.map(({ key }) => this.regionHolding(regions, key))
      const puts = [...new Set(homes)].map((region) =>
        this.putInRegion(
          region,
          cells.filter((_, index) => homes[index] === region),
        ),
      )
      await Promise.all(puts)
    })
  }

  /**
   * Yields pages of rows in key order. Each page is a scan of its own from the last key, so no scanner is left to
   * expire or to be lost with its region.
   */
  async *scan(range: KeyRange, detail: Detail, signal: AbortSignal): AsyncIterable<Cell[][]> {
    let { start } = range
    do {
      const { region, rows, isLast } = await this.withRegions('answer a scan', signal, async (regions) => {
        const region = this.regionHolding(regions, start)
        return { region, ...(await this.pageOf(region, { start, stop: range.stop }, detail)) }
      })
      yield rows
      if (!isLast) start = keyAfter(rows)
      else if (region.stop.length > 0) start = region.stop
      else return
    } while (holds(range, start))
  }

  /** As hbase:meta lists them now. */
  async lookUpRegions(): Promise<Region[]> {
    const meta = metaRegion(await locate(this.endpoint, 'regionServer'))
    const range = metaRangeOf(this.table)
    const rows: Cell[][] = []
    for (let isLast = false; !isLast;) {
      const page = await this.pageOf(meta, rows.length > 0 ? { ...range, start: keyAfter(rows) } : range, 'cells')
      rows.push(...page.rows)
      isLast = page.isLast
    }
    if (rows.length === 0) throw new Refusal('TableNotFoundException', `there is no table ${this.table}`)
    return rows.flatMap(regionsInMetaRow)
  }

  [Symbol.dispose](): void {
    this.disposal.abort(new Error(`The client of HBase's table ${this.table} is closed`))
    for (const connection of this.connections.values()) connection[Symbol.dispose]()
  }

  /** Any failure may mean that a region has moved, so the next attempt looks them up again. */
  private withRegions<T>(task: string, signal: AbortSignal, work: (regions: Region[]) => Promise<T>): Promise<T> {
    const attempt = async (): Promise<T> => {
      try {
        this.knownRegions ??= this.lookUpRegions()
        return await work(await this.knownRegions)
      } catch (error) {
        this.knownRegions = undefined
        throw error
      }
    }
    return retry(attempt, {
      ms: PATIENCE_MS,
      pauseMs: 20,
      failure: `HBase's table ${this.table} did not ${task}`,
      signal,
      isFinal: (error) => this.disposal.signal.aborted || isFinal(error),
    })
  }

  private regionHolding(regions: readonly Region[], key: Buffer): Region {
    const region = regions.find((candidate) => holds(candidate, key))
    if (!region) throw new Error(`a region of ${this.table} has no server`)
    return region
  }

  private async putInRegion(region: Region, cells: readonly NewCell[]): Promise<void> {
    const action = cells.map(({ key, family, qualifier, value }, index) => {
      const put = new Put(key)
      put.add(family, qualifier, value)
      return { index, mutation: put.getFields() }
    })
    const request = { regionAction: [{ region: specifierOf(region), action }] }
    const { regionActionResult } = await this.connectionTo(region.server).call('Multi', request)
    // The call itself succeeds even when the region, or some of the rows, did not.
    const outcomes = regionActionResult.flatMap((result) => [result, ...result.resultOrException])
    const exception = outcomes.find((outcome) => outcome.exception)?.exception
    if (exception) throw new Refusal(exception.name, String(exception.value.toBuffer()))
  }

  private async pageOf(region: Region, { start, stop }: KeyRange, detail: Detail): Promise<Page> {
    const { results, moreResultsInRegion } = await this.connectionTo(region.server).call('Scan', {
      region: specifierOf(region),
      scan: { startRow: start, stopRow: stop, ...scanOptions[detail] },
      numberOfRows: PAGE_ROWS,
      closeScanner: true,
    })
    return { rows: results.map(({ cell }) => cell), isLast: !moreResultsInRegion }
  }

  private connectionTo(server: Address): RegionConnection {
    this.disposal.signal.throwIfAborted()
    const name = `${server.host}:${server.port}`
    const open = this.connections.get(name)
    if (open && !open.isLost) return open
    const connection = new RegionConnection(server, CALL_TIMEOUT_MS)
    this.connections.set(name, connection)
    return connection
  }
}
