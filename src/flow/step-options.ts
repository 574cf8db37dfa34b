import { checkOptions } from '../adapter/check-options.ts'
import type { AdapterInput, AdapterOptions, AdapterOutput } from '../adapter/options.ts'
import type { Endpoint } from '../model/endpoint.ts'
import { messageOf } from '../model/errors.ts'
import type { Table } from '../model/row.ts'
import type { StoreName } from '../model/sink.ts'
import { mechanismsIn } from './mechanism-keys.ts'
import type { Step } from './step.ts'
import { type Context, refuse } from './values.ts'

const WHOLE_LINE: Table = [{ name: 'line', type: 'text' }]

/** Where a step runs. */
export interface Surroundings {
  broker: Endpoint
  endpointOf(store: StoreName): Endpoint
  directory: string
  /** Of its input. A row is stored under the partition that it came from. */
  partitions: number
  /** A topic's name in the cluster. */
  topicOf(written: string): string
  /** How many producers must end an input. */
  producersOf(input: Step['inputs'][number]): number | undefined
}

export type StepOptions = Omit<AdapterOptions, 'id' | 'group' | 'openWriter' | 'onEvent'>

/** All that an adapter's process needs, as JSON with no secret in it. Its topics and tables exist. */
export interface AdapterPlan {
  options: StepOptions & Pick<AdapterOptions, 'id' | 'group'>
  statusTopic: string
  statisticsTopic: string
}

function streamOf<Standard>(
  { pipe, file, framing }: Pick<Step['inputs'][number], 'pipe' | 'file' | 'framing'>,
  standard: Standard,
): Pick<AdapterInput, 'name' | 'framing'> & { via: Standard | 'pipe' | 'file' } {
  return { via: pipe !== undefined ? 'pipe' : file !== undefined ? 'file' : standard, name: pipe ?? file, framing }
}

export function optionsOf(step: Step & Parameters<typeof mechanismsIn>[0], surroundings: Surroundings): StepOptions {
  const { broker, endpointOf, directory, partitions, topicOf, producersOf } = surroundings
  const { command, progress, framing, flush } = step
  const outputOf = (output: Step['outputs'][number]): AdapterOutput => {
    const { topic, store, table: name = '', columns = WHOLE_LINE, separator, printsSeq } = output
    const isSplit = columns.length > 1 && !printsSeq
    return {
      ...streamOf(output, 'stdout' as const),
      topic: topic && topicOf(topic),
      places: store && [{ kind: store, endpoint: endpointOf(store), broker, name, table: columns, partitions }],
      separator: separator ?? (isSplit ? '\t' : undefined),
      printsSeq,
    }
  }
  return {
    broker,
    program: { command, progress, framing, flush, directory },
    env: step.env,
    inputs: step.inputs.map((input) => ({
      ...streamOf(input, 'stdin' as const),
      topic: topicOf(input.topic),
      producers: producersOf(input),
    })),
    outputs: step.outputs.map(outputOf),
    ...mechanismsIn(step),
    instances: step.parallelism,
    commitPeriodMs: step.commitPeriod,
    maxUncommitted: step.maxUncommitted,
    fetchBytes: step.kafkaBuffer,
    rowsPerWrite: step.rowsPerWrite,
    maxRecordBytes: step.maxRecord,
    restartDelayMs: step.restartDelay,
    mayRenumber: step.mayRenumber,
  }
}

/** Has the adapter itself say whether it could run the step, before any server is known. */
export function checkStep(step: Step, context: Context): void {
  if (context.issues.length > 0) return
  const nowhere = { host: '', port: 0 }
  const surroundings = { broker: nowhere, endpointOf: () => nowhere, directory: '.', partitions: 1 }
  try {
    checkOptions(optionsOf(step, { ...surroundings, topicOf: (topic) => topic, producersOf: () => 1 }))
  } catch (error) {
    refuse(context, [], messageOf(error))
  }
}
