import { messageOf } from '../model/errors.ts'
import { exitCodes } from './exit-codes.ts'

/** Runs work that a signal can stop. A second one of a kind ends the process at once. `advice` follows "Interrupted." */
export async function interruptibly(
  work: (signal: AbortSignal) => Promise<void>,
  advice: () => string = () => '',
): Promise<void> {
  const interrupt = new AbortController()
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => interrupt.abort())
  try {
    await work(interrupt.signal)
  } catch (error) {
    if (!interrupt.signal.aborted) throw error
    // Stopping can fail too, as when the last events do not reach an archive.
    if (Object(error).name !== 'AbortError') console.error(messageOf(error))
    console.error(`Interrupted.${advice()}`)
    process.exitCode = exitCodes.interrupted
  }
}
