#!/usr/bin/env node
import { Command, CommanderError } from 'commander'
import { InputError, messageOf } from '../model/errors.ts'
import { kappabenchVersion } from '../sweep/machine.ts'
import { addCompareCommand } from './compare.ts'
import { addCowCommands } from './cow-commands.ts'
import { exitCodes } from './exit-codes.ts'
import { addServeCommand } from './serve.ts'

// Each action loads its own code, so that --help and a mistyped command answer at once.
const program = new Command('kappabench')
  .description('Measures Kappa pipelines on real Kafka, processors and stores, and checks every row.')
  .version(kappabenchVersion())
  .exitOverride()

program
  .command('run')
  .description('run a sweep and write its report')
  .argument('[scenario]', 'a file or a built-in name (default: quick)')
  .option(
    '--set <key=value>',
    'pin a setting, or sweep it with key=a,b; may be repeated',
    (pair: string, earlier: string[] = []) => [...earlier, pair],
  )
  .option('--out <dir>', 'where to store the run (default: a new folder in results/local/)')
  .option('--resume', 'run only the trials that are missing from --out, or from the latest run')
  .option('--dry-run', 'list the trials and estimate the time; start nothing')
  .action(async (scenario, flags) => (await import('./run.ts')).run(scenario, flags))

program
  .command('report')
  .description('rebuild the tables and charts of a stored run')
  .argument('<dir>')
  .action(async (directory) => (await import('./report.ts')).report(directory))

addCompareCommand(program)
addCowCommands(program)
addServeCommand(program)

program
  .command('list')
  .description('list the built-in scenarios')
  .action(async () => (await import('./list.ts')).list())

program
  .command('init')
  .description('copy a built-in scenario, to edit')
  .argument('[file]', 'the file to write', 'scenario.yaml')
  .option('--from <name>', 'the scenario to copy (default: quick)')
  .action(async (file, flags) => (await import('./init.ts')).init(file, flags))

program
  .command('doctor')
  .description('say what is missing, and how to install it')
  .action(async () => (await import('./doctor.ts')).doctor())

program
  .command('clean')
  .description('remove leftovers and cached jars; stored runs stay')
  .option('--keep-jars', 'remove only leftovers')
  .action(async (flags) => (await import('./clean.ts')).clean(flags))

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

process.on('uncaughtException', (error: NodeJS.ErrnoException) => {
  // A reader such as `head` has seen enough.
  if (error.code !== 'EPIPE') fail(error)
  process.exit()
})
await program.parseAsync().catch(fail)
// A store's client may still be retrying a server that is gone, and would keep the process alive.
process.stdout.write('', () => process.exit())
