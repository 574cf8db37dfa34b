import type { Command } from 'commander'
import { STREAMING_FLAGS } from '../model/node-flags.ts'

/** V8 takes its flags only at its start, so the process begins again with them, under the same id. */
function restartForStreaming(file = ''): void {
  const { execPath, execArgv, argv, env } = process
  // A descriptor, as from the shell's <(…), would not outlive that.
  if (/^\/(dev|proc)\//.test(file) || STREAMING_FLAGS.every((flag) => execArgv.includes(flag))) return
  process.execve?.(execPath, [execPath, ...STREAMING_FLAGS, ...execArgv, ...argv.slice(1)], env)
}

export function describeAdapterCommand(command: Command): void {
  command
    .description('run one program over Kafka topics')
    .argument('[file]', 'its configuration, in YAML or JSON')
    .option('--coordinator <url>', 'ask for the configuration there, with the token in KAPPABENCH_TOKEN')
    .option('--id <id>', "its name (default: the file's id, or else the file's name)")
    .option('--member <name>', 'a name that is unique in its group; after a crash, its successor then starts at once')
    .option('--to-end', 'end the input where its topics end now, as if they were files')
    .action(async (file, flags) => {
      restartForStreaming(file)
      await (await import('./adapter.ts')).adapter(file, flags)
    })
}
