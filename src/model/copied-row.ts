import { InputError } from './errors.ts'
import type { Row } from './row.ts'

const FORMAT = 1

/** A row that a store did not take, as reflow's topics hold it. */
export interface CopiedRow extends Row {
  /** The store's kind and the name of its table or topic, such as `cassandra:readings`. */
  store: string
  /** How often it has been copied. */
  age: number
  /** Why its last write failed. */
  error: string
}

export const storeIdOf = ({ kind, name }: { kind: string; name: string }): string => `${kind}:${name}`

/** The two topics that take turns as From and To, and the one for dead letters. */
export function reflowTopicsOf(group: string): [a: string, b: string, dead: string] {
  return [`${group}-reflow-a`, `${group}-reflow-b`, `${group}-reflow-dead`]
}

export const formatCopy = (copy: CopiedRow): string => JSON.stringify({ kappabench: FORMAT, ...copy })

export function parseCopy(text: string, topic: string): CopiedRow {
  if (!text.startsWith(`{"kappabench":${FORMAT},`))
    throw new InputError(`${topic} holds a record that this kappabench did not write: ${text.slice(0, 60)}`)
  const { kappabench: _format, ...copy } = JSON.parse(text)
  return copy
}
