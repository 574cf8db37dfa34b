import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import type { Place } from '../dist/model/sink.js'
import { Board, type BoardChanges, type SeriesView } from '../dist/monitor/board.js'
import { loadSink } from '../dist/sinks/sinks.js'

/** What the page shows of one host: five minutes of five metrics. */
export const PAGE_ROWS = 1500

const escaped = (value: unknown): string => String(value).replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`)
const tableRow = (cells: unknown[]): string => `<tr>${cells.map((cell) => `<td>${escaped(cell)}`).join('')}`

function chartOf({ host, metric, latest, points }: SeriesView): string {
  const top = Math.max(1, ...points.map(({ peak }) => peak))
  const line = (field: 'peak' | 'mean'): string =>
    `<polyline class="${field}" points="${points.map((point, x) => `${x},${Math.round(100 - (100 * point[field]) / top)}`).join(' ')}"/>`
  const figures = tableRow([latest.timeMs, latest.value, latest.mean, latest.sd])
  return `<h2>${escaped(`${host} ${metric}`)}</h2><table>${figures}</table><svg viewBox="0 0 300 100">${line('peak')}${line('mean')}</svg>`
}

function pageOf({ series, episodes }: BoardChanges): string {
  const anomalies = episodes.map(({ fromMs, host, metric, anomaly }) => tableRow([fromMs, host, metric, anomaly]))
  const style = 'polyline{fill:none;stroke:#0072b2}.mean{stroke:#777}'
  return `<!doctype html><title>Monitor</title><style>${style}</style><table>${anomalies.join('')}</table>${series.map(chartOf).join('')}`
}

/**
 * The traditional way: each request reads what the page shows from the store, and renders all of it. It shares the
 * monitor's pipeline, its store's client and its way of folding rows, and keeps its connections open.
 */
export async function serveWholePages(place: Place): Promise<AsyncDisposable & { origin: string }> {
  const reader = await (await loadSink(place.kind)).reader(place)
  let end = 0
  const render = async (): Promise<string> => {
    const range = { partition: 0, from: Math.max(0, end - PAGE_ROWS), to: end + 10 * PAGE_ROWS }
    const board = new Board()
    for (const row of await reader.read(range, AbortSignal.timeout(60_000))) {
      board.add(row)
      end = Math.max(end, row.seq + 1)
    }
    return pageOf(board.since(0))
  }
  const server = createServer((_, response) => {
    render().then(
      (html) => response.setHeader('content-type', 'text/html').end(html),
      (error) => response.writeHead(500).end(String(error)),
    )
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async [Symbol.asyncDispose](): Promise<void> {
      server.close().closeAllConnections()
      await reader[Symbol.asyncDispose]()
    },
  }
}
