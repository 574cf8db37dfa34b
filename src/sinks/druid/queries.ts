import { C, SqlQuery, T } from '@druid-toolkit/query'
import { LineSplitter } from '../../model/line-splitter.ts'
import type { Row, Value } from '../../model/row.ts'
import type { PartitionRange, Place } from '../../model/sink.ts'
import { retry } from '../../model/time.ts'
import { ask, askForStream, brokerUrl, isAnswer } from './http.ts'
import { intervalOf } from './row-time.ts'

/** A native query, since planning it from SQL would cost Druid several times as much at each look. */
export async function rowsIn(
  { endpoint, name, table }: Place,
  ranges: PartitionRange[],
  signal: AbortSignal,
): Promise<Row[]> {
  const query = {
    queryType: 'scan',
    dataSource: name,
    intervals: ranges.map(intervalOf),
    columns: ['partition', 'seq', ...table.map((column) => column.name)],
    resultFormat: 'compactedList',
  }
  const batches = await ask<{ events: [number, number, ...Value[]][] }[]>(brokerUrl(endpoint, 'v2'), query, signal)
  return batches.flatMap(({ events }) => events.map(([partition, seq, ...values]) => ({ partition, seq, values })))
}

/** The datasource must have a row, or SQL does not know it. */
export async function* allRows({ endpoint, name, table }: Place, signal: AbortSignal): AsyncIterable<Row[]> {
  const columns = ['partition', 'seq', ...table.map((column) => column.name)].map((column) => C(column))
  const select = SqlQuery.from(T(name)).changeSelectExpressions(columns)
  const request = { query: String(select), resultFormat: 'arrayLines' }
  // SQL hears of a new datasource a moment after native queries do, and until then calls the query invalid.
  const pieces = await retry(() => askForStream(brokerUrl(endpoint, 'v2/sql'), request, signal), {
    ms: 60_000,
    pauseMs: 20,
    failure: `Druid's SQL did not know the datasource ${name}`,
    signal,
    isFinal: (error) => !isAnswer(error, 400),
  })
  const splitter = new LineSplitter()
  let lastLine: string | undefined
  for await (const piece of pieces) {
    const lines = splitter.push(piece)
    lastLine = lines.at(-1) ?? lastLine
    yield lines.filter(Boolean).map((line) => {
      const [partition, seq, ...values]: [number, number, ...Value[]] = JSON.parse(line)
      return { partition, seq, values }
    })
  }
  // A query that fails midway has already sent its status. Only a whole answer ends with an empty line.
  if (lastLine !== '') throw new Error(`Druid cut short the rows of ${name}.`)
}
