import type { Command } from 'commander'

export function describeAdapterCommand(command: Command): void {
  command
    .description('run one program over Kafka topics')
    .argument('[file]', 'its configuration, in YAML or JSON')
    .option('--coordinator <url>', 'ask for the configuration there, with the token in KAPPABENCH_TOKEN')
    .option('--id <id>', "its name (default: the file's id, or else the file's name)")
    .option('--member <name>', 'a name that is unique in its group; after a crash, its successor then starts at once')
    .option('--to-end', 'end the input where its topics end now, as if they were files')
    .action(async (file, flags) => (await import('./adapter.ts')).adapter(file, flags))
}
