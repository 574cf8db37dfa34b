import { type Command, InvalidArgumentError } from 'commander'

const DEFAULT_PORT = 7410

export function addServeCommand(program: Command): void {
  program
    .command('serve')
    .description('edit, run and watch flows and scenarios in a browser')
    .argument('[dir]', 'the folder of your flows, scenarios and results', '.')
    .option('--port <number>', 'the port on 127.0.0.1, or 0 for any free one', parsePort, DEFAULT_PORT)
    .action(serve)
}

async function serve(directory: string, { port }: { port: number }): Promise<void> {
  const { startCoordinator } = await import('../coordinator/coordinator.ts')
  await using coordinator = await startCoordinator(directory, port)
  const { root, origin, token } = coordinator
  // A second signal ends the process at once, and its jobs still go with it.
  const interrupted = new Promise((resolve) => process.once('SIGINT', resolve).once('SIGTERM', resolve))
  console.log(`Serving ${root}\n\n  Open:  ${origin}/#token=${token}\n  Token: ${token}\n`)
  console.log('Whoever has the token can run commands as you. Ctrl-C stops the server and all that it started.')
  await interrupted
  console.error('Stopping.')
}

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text)
  throw new InvalidArgumentError('Give a whole number from 0 to 65535.')
}
