import { type Command, CommanderError } from 'commander'
import { InputError, messageOf } from '../model/errors.ts'
import { exitCodes } from './exit-codes.ts'

function fail(error: unknown): void {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? exitCodes.done : exitCodes.badInput
    return
  }
  console.error(process.env.KAPPABENCH_DEBUG ? error : messageOf(error))
  // A file that cannot be opened is the user's to mend.
  const isAboutFile = error instanceof Error && 'path' in error
  process.exitCode = error instanceof InputError || isAboutFile ? exitCodes.badInput : exitCodes.failed
}

/** Runs the command line, and ends the process with its exit code. */
export async function execute(program: Command): Promise<void> {
  process.on('uncaughtException', (error: NodeJS.ErrnoException) => {
    // A reader such as `head` has seen enough.
    if (error.code !== 'EPIPE') fail(error)
    process.exit()
  })
  await program.parseAsync().catch(fail)
  // A store's client may still be retrying a server that is gone, and would keep the process alive.
  process.stdout.write('', () => process.exit())
}
