#!/usr/bin/env node
import { Command } from 'commander'
import { kappabenchVersion } from '../sweep/machine.ts'
import { addCompareCommand } from './compare.ts'
import { addCowCommands } from './cow-commands.ts'
import { execute } from './execute.ts'
import { addFlowCommands } from './flow-commands.ts'
import { addMonitorCommands } from './monitor-commands.ts'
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
addFlowCommands(program)
addServeCommand(program)
addMonitorCommands(program)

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

await execute(program)
