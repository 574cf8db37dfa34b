import { exitCodes } from './exit-codes.ts'

/** Runs work that a signal can stop. A second one of a kind ends the process at once. */
export async function interruptibly(work: (signal: AbortSignal) => Promise<void>): Promise<void> {
  const interrupt = new AbortController()
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => interrupt.abort())
  try {
    await work(interrupt.signal)
  } catch (error) {
    if (!interrupt.signal.aborted) throw error
    console.error('Interrupted.')
    process.exitCode = exitCodes.interrupted
  }
}
