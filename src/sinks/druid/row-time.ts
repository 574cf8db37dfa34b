import type { PartitionRange } from '../../model/sink.ts'

// Time is the one column that Druid can seek in, so a row's id is its time: each partition has a span of milliseconds.
// With one time for all rows, each look for new ones would scan the whole datasource.

// The last of 1,024 partitions then ends before the year 9999.
const SPAN_MS = 2 ** 36

/** A Druid expression. A seq that is too large takes its partition's last millisecond, and is still stored. */
export const ROW_TIME_EXPRESSION = `"partition" * ${SPAN_MS} + least("seq", ${SPAN_MS - 1})`

/** An ISO interval that holds every row of the range. */
export function intervalOf({ partition, from, to }: PartitionRange): string {
  const times = [Math.min(from, SPAN_MS - 1), Math.min(to, SPAN_MS)]
  return times.map((ms) => new Date(partition * SPAN_MS + ms).toISOString()).join('/')
}
