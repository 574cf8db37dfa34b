// Node refuses a flag that it does not know, and a later V8 may drop this one.
const countingBuffers = process.versions.node.startsWith('26.') ? ['--external-memory-accounted-in-global-limit'] : []

/** For a Node process that streams bytes. */
export const STREAMING_FLAGS: readonly string[] = [
  // With V8's small young generation, buffers in flight are promoted and the collector then runs without pause.
  '--min-semi-space-size=16',
  // Its parallel threads would only take cores from the pipeline.
  '--single-threaded-gc',
  // Together these leave spent buffers to the young collector. Otherwise they set off one full collection after another.
  '--initial-old-space-size=128',
  ...countingBuffers,
]
