/** How a program's output settles its input. docs/adapter.md describes each. */
export const progressModes = ['whole', 'chunk', 'line', 'marked'] as const
export type Progress = (typeof progressModes)[number]

/** A record ends with a newline, or follows its length in four bytes, high byte first. */
export const framings = ['lines', 'length'] as const
export type Framing = (typeof framings)[number]

/** The default limit of a record that a program reads or prints. */
export const LONGEST_RECORD_BYTES = 16 * 2 ** 20

/** An ordinary program that the adapter wraps. */
export interface Program {
  /** `{{NAME}}` in an argument becomes the path of the pipe or file of that name. */
  command: readonly string[]
  progress: Progress
  /** `lines` by default. */
  framing?: Framing | undefined
  /** Whether to make it flush each line, where that is possible. True by default. It has no effect on `chunk`. */
  flush?: boolean | undefined
  /** Makes stdin and stdout sockets, which hold more than pipes do but cannot be opened as /dev/stdin. */
  sockets?: boolean | undefined
  /** Where it runs. The adapter's own directory by default. */
  directory?: string | undefined
}
