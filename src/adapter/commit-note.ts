import type { Commit } from '../kafka/group-member.ts'
import { InputError } from '../model/errors.ts'

const FORMAT = 1
const PREFIX = '{"kappabench":'

/** What a commit's metadata holds beside its offset. */
export interface CommitNote {
  /** By output, the seq of the partition's next row. */
  seqs: readonly number[]
  /** The producers whose end records lie before the offset. */
  ended: readonly string[]
}

export function formatNote(note: CommitNote): string {
  return JSON.stringify({ kappabench: FORMAT, ...note })
}

/** A commit that another tool made has no note. */
export function noteOf({ topic, partition, metadata }: Commit): CommitNote {
  if (!metadata.startsWith(PREFIX)) return { seqs: [], ended: [] }
  const { kappabench, seqs, ended } = JSON.parse(metadata)
  if (kappabench !== FORMAT)
    throw new InputError(
      `The commit of ${topic}, partition ${partition}, is from a later kappabench (format ${kappabench}).`,
    )
  return { seqs, ended }
}
