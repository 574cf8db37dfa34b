import { existsSync } from 'node:fs'
import { hostname } from 'node:os'
import { basename, dirname, resolve } from 'node:path'
import { z } from 'zod'
import { storesSchema } from '../flow/clusters.ts'
import { checkText, readText } from '../flow/document.ts'
import { runtimeChoice } from '../flow/flow-file.ts'
import { stepShape } from '../flow/step.ts'
import { amount, choice, filePath, matching, refuse, shortFor, topicName } from '../flow/values.ts'
import { messageOf } from '../model/errors.ts'
import { storeNames } from '../model/sink.ts'
import { duration } from '../model/units.ts'
import { attachedKafkaSchema } from '../scenario/attach.ts'
import { DEFAULT_WINDOW_MS } from '../workloads/monitoring/program.ts'
import { metricNames } from './host-metrics.ts'

export const DEFAULT_FILE = 'monitor.yaml'
const MOST_LOGS = 100

const label = matching(/^\P{Cc}{1,253}$/u, 'a name has 1 to 253 characters, on one line.')

const pattern = matching(/./, 'it is empty, and would drop every line.').transform((text, context) => {
  try {
    return new RegExp(text)
  } catch (error) {
    return refuse(context, [], `${messageOf(error)}.`)
  }
})

const log = z
  .strictObject({
    file: filePath.refine((path) => !dirname(path).includes('*'), "only the file's own name may have a * in it."),
    name: label.optional(),
    drop: pattern.optional(),
    from: choice(['start', 'end'] as const).default('end'),
  })
  .transform(({ name, ...rest }) => ({
    ...rest,
    name: name ?? (/[\p{L}\d][^.*]*/u.exec(basename(rest.file))?.[0] || 'log'),
  }))

const noneOrMore = <T>(item: z.ZodType<T>, most: number): z.ZodType<T[]> =>
  z.preprocess((value) => (value === null ? [] : [value].flat()), z.array(item).max(most))

const keys = z
  .strictObject({
    host: label.default(hostname),
    metrics: noneOrMore(choice(metricNames), metricNames.length).default([...metricNames]),
    period: amount({ quantity: duration, least: 1000, most: 3_600_000 }).default(1000),
    disk: filePath.default('.'),
    logs: noneOrMore(shortFor('file', log), MOST_LOGS).default([]),
    archive: filePath.default('monitor-archive'),
    topic: topicName.optional(),
    window: amount({ quantity: duration, least: 1000, most: 3_600_000 }).optional(),
    command: stepShape.command.refine((words) => words.length > 0, 'it is empty.').optional(),
    store: choice(storeNames).default('hbase'),
    table: matching(/^[a-z][a-z\d_]{0,31}$/, 'it has up to 32 lower-case letters, digits and underscores.').default(
      'monitor',
    ),
    runtime: runtimeChoice.default('auto'),
    kafka: attachedKafkaSchema.optional(),
    stores: storesSchema,
  })
  .superRefine(({ logs, window, command, period, kafka, stores, store }, context) => {
    if (window && command) refuse(context, ['window'], 'it applies only to the built-in program.')
    if (!command && period * 6 > (window ?? DEFAULT_WINDOW_MS))
      refuse(context, ['period'], 'a window would hold too few samples. Make window at least six periods long.')
    // A new broker counts from 0 again, and its rows would be mixed up with the last run's.
    if (store !== 'kafka' && stores[store] && !kafka)
      refuse(context, ['stores', store], 'a store of your own needs a Kafka of your own, which numbers its rows.')
    for (const [index, { file }] of logs.entries()) {
      if (logs.findIndex((other) => resolve(other.file) === resolve(file)) < index)
        refuse(context, ['logs', index], 'this log is listed twice.')
    }
  })

export type LogKeys = z.output<typeof log>

/** Its paths are absolute, and its durations are in milliseconds. */
export interface MonitorConfig extends z.output<typeof keys> {
  topic: string
  directory: string
}

/** An empty file asks for the defaults. */
export function checkMonitor(text: string, file: string): MonitorConfig {
  const isEmpty = text.split('\n').every((line) => /^\s*(#|$)/.test(line))
  const { value, errorAt } = checkText(isEmpty ? '{}' : text, file, keys)
  const directory = dirname(resolve(file))
  const disk = resolve(directory, value.disk)
  if (!existsSync(disk)) throw errorAt(['disk'], `${value.disk} does not exist.`)
  return {
    ...value,
    directory,
    disk,
    metrics: [...new Set(value.metrics)],
    logs: value.logs.map((each) => ({ ...each, file: resolve(directory, each.file) })),
    archive: resolve(directory, value.archive),
    topic: value.topic ?? `${value.kafka?.topicPrefix ?? ''}kappabench-monitor-events`,
  }
}

export async function loadMonitor(file: string | undefined): Promise<MonitorConfig> {
  const path = file ?? DEFAULT_FILE
  return checkMonitor(file || existsSync(path) ? await readText(path) : '', path)
}
