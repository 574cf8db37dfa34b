import type { Command } from 'commander'
import { describeAdapterCommand } from './adapter-command.ts'

export function addFlowCommands(program: Command): void {
  describeAdapterCommand(program.command('adapter'))
  program
    .command('flow')
    .description('run several programs joined by topics')
    .argument('<file>', 'the flow, in YAML or JSON')
    .option('--runtime <name>', "auto, process or docker (default: the file's, or else auto)")
    .option('--logs <dir>', 'keep the logs of the servers and the adapters there')
    .option('--dry-run', 'check the flow and list its parts; start nothing')
    .action(async (file, flags) => (await import('./flow.ts')).flow(file, flags))
}
