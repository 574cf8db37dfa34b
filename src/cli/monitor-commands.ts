import type { Command } from 'commander'

const FILE = ['[file]', 'its settings (default: monitor.yaml, if there is one)'] as const

export function addMonitorCommands(program: Command): void {
  const monitor = program.command('monitor').description("watch hosts' metrics and logs, and flag anomalies")
  const actions = (): Promise<typeof import('./monitor.ts')> => import('./monitor.ts')
  monitor
    .command('run', { isDefault: true })
    .description('collect, archive and analyse events, and print the anomalies')
    .argument(...FILE)
    .action(async (file) => (await actions()).run(file))
  monitor
    .command('agent')
    .description("only send this host's events to your Kafka")
    .argument(...FILE)
    .action(async (file) => (await actions()).agent(file))
  monitor
    .command('replay')
    .description('run the archive through the program again, and print its rows as JSON')
    .argument(...FILE)
    .option('--archive <path>', "a folder or one of its files (default: the settings')")
    .option('--store <name>', "where the rows go (default: the settings')")
    .option('--out <file>', 'write the rows there')
    .action(async (file, flags) => (await actions()).replayArchive(file, flags))
  monitor
    .command('program')
    .description('print the built-in program, to change')
    .action(async () => (await actions()).printProgram())
}
