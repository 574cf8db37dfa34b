import { createHash } from 'node:crypto'
import { STREAMING_FLAGS } from '../../model/node-flags.ts'
import { packageFile } from '../../model/package-file.ts'
import type { InputSummary, Workload } from '../../model/workload.ts'
import type { Herd } from './animal.ts'
import { syntheticHerd } from './herd/synthetic-herd.ts'
import { type CowInput, herdSchema } from './input.ts'
import { Lap } from './lap.ts'
import { type Model, signalsOf } from './model.ts'
import { loadModel } from './model-file.ts'
import { recordedHerd } from './recordings/recorded-herd.ts'
import { canarySample, countersOf, MOST_STAMP_BYTES, SAMPLE_SEPARATOR } from './sample-format.ts'
import { cowTable } from './table.ts'

/** Reads and checks everything that the input names, so that bad input is refused before any server starts. */
export async function openCowWorkload(input: CowInput, signal: AbortSignal): Promise<Workload> {
  const { model } = await loadModel(input.model)
  const herd = input.recording
    ? await recordedHerd([input.recording].flat(), input, model, signal)
    : syntheticHerd(input.herd ?? herdSchema.parse({}), signalsOf(model))
  const command = [
    process.execPath,
    ...STREAMING_FLAGS,
    packageFile('dist/workloads/cows/classifier/main.js'),
    JSON.stringify(model),
  ]
  return {
    task: {
      name: 'cows',
      table: cowTable,
      program: { command, progress: 'marked', flush: false, sockets: true },
      options: { model },
    },
    summary: summaryOf(herd, model),
    counters: countersOf(herd.spanSeconds),
    sampleSeparator: SAMPLE_SEPARATOR,
    canary: Buffer.from(canarySample),
    write: (layout, writer) => new Lap(herd.animals(), model, layout, writer).write(),
  }
}

function summaryOf({ description, fingerprint, keys, samples, columnBytes, notes }: Herd, model: Model): InputSummary {
  const keyBytes = keys.reduce((most, key) => Math.max(most, encodeURIComponent(key).length), 0)
  return {
    description,
    digest: createHash('sha256')
      .update(JSON.stringify([fingerprint, keys, model]))
      .digest('hex')
      .slice(0, 16),
    keys: keys.length,
    samples,
    // The key is in each sample, and is the record's key too.
    bytes: columnBytes + samples * (MOST_STAMP_BYTES + 2 * keyBytes),
    notes,
  }
}
